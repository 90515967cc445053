"""Choosing grammars, and sentences of theirs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .domain import Derivation, Items, Sentence, find_sentences, sentence_at
from .generator.grammar_sets import IDS, Array, having_bits, holding, pack, unpack
from .generator.loading import sentence_lines, tables
from .generator.tables import SPELLING_BIT
from .parameters import as_bits, checked_values, read_grammar, read_values
from .tokens import read_force, spellings_like

Grammars = int | str | Iterable[int | str]
"""One or several of whatever `read_values` reads. With open parameters, all grammars that fit."""
Words = str | Iterable[str]
"""Several words, or one string of them with commas or spaces between."""
GivenValues = str | Mapping[str, int | str]


@dataclass(frozen=True, eq=False)
class Selection:
    """What `select` found."""

    _grammars: Array
    """Whether each grammar of the domain is chosen."""
    _passing: Array
    """Whether each sentence of the domain passes the filters."""

    @property
    def grammars(self) -> list[int]:
        """The chosen grammars. Filters on sentences do not narrow them."""
        return list(IDS[self._grammars].tolist())

    @property
    def licensing(self) -> list[int]:
        """Those of the chosen grammars that have at least one of the sentences."""
        used = np.zeros(len(tables().sets), bool)
        used[tables().sentence_set[self.sentences.ids]] = True
        having_any = unpack(np.bitwise_or.reduce(tables().sets[used]))
        return list(IDS[self._grammars & having_any].tolist())

    @cached_property
    def sentences(self) -> Items[Sentence]:
        """The distinct sentences that pass the filters and that any of the grammars has."""
        return Items(
            np.flatnonzero(self._passing & self._in_sets[tables().sentence_set]), sentence_at
        )

    @cached_property
    def derivations(self) -> Items[Derivation]:
        """The distinct derivations of those sentences under those grammars."""
        return self._derivations(self._in_sets)

    def derivations_under(self, grammar: int | str) -> Items[Derivation]:
        return self._derivations(holding(tables().sets, read_grammar(grammar)))

    @cached_property
    def _in_sets(self) -> Array:
        return _meeting(self._grammars)

    @cached_property
    def _passing_trees(self) -> Array:
        return np.asarray(self._passing[tables().tree_sentence])

    def _derivations(self, in_sets: Array) -> Items[Derivation]:
        return Items(np.flatnonzero(self._passing_trees & in_sets[tables().tree_set]), Derivation)


def select(
    grammars: Grammars = "all",
    *,
    values: GivenValues = "",
    forces: Words = (),
    having: Words = (),
    lacking: Words = (),
    triggers: GivenValues = "",
    not_in: Grammars = (),
    sentence: int | str | None = None,
) -> Selection:
    """The sentences that pass every filter. Bad input raises `HarnessError`.

    grammars: in the language of at least one of these...
    values: ...that has these parameter values.
    forces: of one of these types, such as `DEC` or `question`.
    having: with each of these tokens or features, such as `PP`, `O1[+WH]` or `+WA`.
    lacking: with none of these.
    triggers: an unambiguous trigger for each of these values.
    not_in: in none of these grammars' languages.
    sentence: only this one, as `find_sentences` reads it.
    """
    chosen = _fitting(grammars) & having_bits(*_bits(values))
    passing = (_triggering(triggers) & ~_meeting(_fitting(not_in)))[tables().sentence_set]
    for word in split_words(having):
        passing &= _containing(word)
    for word in split_words(lacking):
        passing &= ~_containing(word)
    if wanted := {read_force(name) for name in split_words(forces)}:
        passing &= _among(np.concatenate([_ids_of_force(force) for force in wanted]))
    if sentence is not None:
        passing &= _among([each.id for each in find_sentences(sentence)])
    return Selection(chosen, passing)


def _bits(values: GivenValues) -> tuple[int, int]:
    if isinstance(values, str):
        return as_bits(read_values(values.strip() or "all"))
    return as_bits(checked_values(values))


def split_words(words: Words) -> list[str]:
    return (words if isinstance(words, str) else " ".join(words)).replace(",", " ").split()


def _fitting(grammars: Grammars) -> Array:
    """Whether each grammar of the domain is one of these."""
    chosen = np.zeros(len(IDS), bool)
    if isinstance(grammars, str) or not isinstance(grammars, Iterable):
        grammars = [grammars]
    for each in grammars:
        chosen |= having_bits(*as_bits(read_values(each)))
    return chosen


def _meeting(grammars: Array) -> Array:
    """Whether each of the domain's sets holds any of these grammars."""
    return np.asarray((tables().sets & pack(grammars)).any(1))


def _triggering(values: GivenValues) -> Array:
    """Whether all the grammars in each of the domain's sets have these values."""
    mask, ones = _bits(values)
    are_shared = (tables().set_mask & mask) == mask
    return np.asarray(are_shared & ((tables().set_ones & mask) == ones))


def _containing(word: str) -> Array:
    """Whether each sentence of the domain has this token or feature."""
    spellings = sum(SPELLING_BIT[each] for each in spellings_like(word))
    return np.asarray((tables().sentence_spellings & spellings) > 0)


def _ids_of_force(force: str) -> Array:
    """The lines are sorted, so those that start with one force stand together."""

    def force_of(line: str) -> str:
        return line.partition("\t")[0]

    lines = sentence_lines()
    return np.arange(
        bisect_left(lines, force, key=force_of), bisect_right(lines, force, key=force_of)
    )


def _among(ids: Array | list[int]) -> Array:
    among = np.zeros(len(sentence_lines()), bool)
    among[ids] = True
    return among
