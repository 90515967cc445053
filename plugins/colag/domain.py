"""The domain: its sentences and derivations, and how they relate to grammars."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Generic, NamedTuple, TypeVar, overload

import numpy as np

import harness

from .generator.clauses import Clause, all_clauses
from .generator.grammar_sets import IDS, Array, holding, unpack
from .generator.loading import sentence_lines, tables
from .generator.structure import in_order, initial_tree
from .generator.tables import count_by_grammar
from .parameters import BIT, NAMES, read_grammar, values_of
from .tokens import FORCES, read_sentence
from .tree import Node

T = TypeVar("T")


@dataclass(frozen=True)
class Sentence:
    """A force with a pattern. Its id is that of the published database."""

    id: int
    force: str
    pattern: str

    def __str__(self) -> str:
        return f"{self.force} {self.pattern}"

    @property
    def grammars(self) -> list[int]:
        """The grammars that license it."""
        return _members(self._set)

    def is_in(self, grammar: int) -> bool:
        """Whether the grammar's language has it. False for an invalid grammar."""
        return grammar in _member_set(self._set)

    @property
    def triggers(self) -> dict[str, int]:
        """The values that it is an unambiguous trigger for: all its grammars have them."""
        return _shared(self._set)

    @property
    def irrelevance(self) -> str:
        """For each parameter, `0` or `1` if triggered, `*` if ambiguous, `~` if irrelevant."""
        triggers, relevant = self.triggers, tables().set_relevant[self._set]
        marks = {name: "*" if relevant & BIT[name] else "~" for name in NAMES}
        return "".join(str(triggers.get(name, marks[name])) for name in NAMES)

    @property
    def ambiguous(self) -> list[str]:
        """The parameters that it does not trigger, but whose change alone can lose it."""
        return self._marked("*")

    @property
    def irrelevant(self) -> list[str]:
        """The parameters that it does not trigger, and whose change alone never loses it."""
        return self._marked("~")

    @property
    def derivations(self) -> "Items[Derivation]":
        """Its derivations under all grammars."""
        return Items(np.flatnonzero(tables().tree_sentence == self.id), Derivation)

    def _marked(self, mark: str) -> list[str]:
        return [name for name, own in zip(NAMES, self.irrelevance, strict=True) if own == mark]

    @cached_property
    def _set(self) -> int:
        """The row of the domain's sets that lists its grammars."""
        return int(tables().sentence_set[self.id])


@dataclass(frozen=True)
class Derivation:
    """One tree. Its id is the published database's structure id."""

    id: int

    @property
    def sentence(self) -> Sentence:
        return sentence_at(int(tables().tree_sentence[self.id]))

    @property
    def clause(self) -> Clause:
        """The choices that made it, such as its topic."""
        return all_clauses()[int(tables().tree_clause[self.id])]

    @cached_property
    def tree(self) -> Node:
        word_order = values_of(int(tables().tree_order[self.id]))
        return in_order(_initial_tree(self.clause), word_order)

    @property
    def grammars(self) -> list[int]:
        return _members(tables().tree_set[self.id])

    @property
    def signature(self) -> dict[str, int]:
        """The values that it uses: all its grammars have them."""
        return _shared(tables().tree_set[self.id])


class Items(Sequence[T], Generic[T]):
    """Sentences or derivations in order of id. Each is made when asked for, so slices are cheap."""

    def __init__(self, ids: Array, make: Callable[[int], T]) -> None:
        self.ids, self._make = ids, make

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> "Items[T]": ...
    def __getitem__(self, index: int | slice) -> "T | Items[T]":
        if isinstance(index, slice):
            return Items(self.ids[index], self._make)
        return self._make(int(self.ids[index]))

    def __iter__(self) -> Iterator[T]:
        return map(self._make, self.ids.tolist())


class Relations(NamedTuple):
    """The other grammars whose languages equal, properly contain or lie within a grammar's."""

    equivalent: list[int]
    supersets: list[int]
    subsets: list[int]


_initial_tree = cache(initial_tree)


def sentence_at(id: int) -> Sentence:
    return Sentence(id, *sentence_lines()[id].split("\t"))


def sentence_id(force: str, pattern: str) -> int | None:
    """None if no grammar has the sentence."""
    lines, line = sentence_lines(), f"{force}\t{pattern}"
    place = bisect_left(lines, line)
    return place if lines[place : place + 1] == [line] else None


def find_sentences(text: int | str) -> list[Sentence]:
    """From an id, `Q Aux S Verb` or `Aux S Verb?`. A bare pattern is tried under every force."""
    text = str(text)
    if text.strip().isdecimal():
        return [sentence_at(_checked_id(text, len(sentence_lines()), "sentence"))]
    given, pattern = read_sentence(text)
    ids = (sentence_id(force, pattern) for force in ([given] if given else FORCES))
    return [sentence_at(id) for id in ids if id is not None]


def get_sentence(text: int | str) -> Sentence:
    """The one sentence that `find_sentences` finds, or a `HarnessError`."""
    found = find_sentences(text)
    if not found:
        raise not_in_domain(text)
    if len(found) > 1:
        forces = " or ".join(sentence.force for sentence in found)
        raise harness.HarnessError(f"{text!r} has several forces. Put {forces} before it.")
    return found[0]


def not_in_domain(text: int | str) -> harness.HarnessError:
    return harness.HarnessError(f"No grammar has {text!r}. Check its force and its word order.")


def get_derivation(id: int | str) -> Derivation:
    return Derivation(_checked_id(id, len(tables().tree_set), "derivation"))


def language(grammar: int | str) -> Items[Sentence]:
    """The distinct sentences of one grammar."""
    return Items(sentence_ids(read_grammar(grammar)), sentence_at)


def sentence_ids(grammar: int) -> Array:
    return np.flatnonzero(holding(tables().sets, grammar)[tables().sentence_set])


def count_licensed(sentences: Array) -> Array:
    """For each of `GRAMMARS`, how many of these sentence ids it has. Ids may repeat."""
    return count_by_grammar(tables().sets, tables().sentence_set[sentences])


def relations(grammar: int | str) -> Relations:
    grammar = read_grammar(grammar)
    own = sentence_ids(grammar)
    in_both = count_licensed(own)
    contains, within = in_both == len(own), in_both == tables().language_size
    return Relations(
        equivalent=IDS[contains & within & (grammar != IDS)].tolist(),
        supersets=IDS[contains & ~within].tolist(),
        subsets=IDS[within & ~contains].tolist(),
    )


def _checked_id(text: int | str, count: int, kind: str) -> int:
    digits = str(text).strip()
    if not (digits.isdecimal() and len(digits) < 10 and int(digits) < count):
        raise harness.HarnessError(f"There is no {kind} {text}. Give an id from 0 to {count - 1}.")
    return int(digits)


def _members(row: int) -> list[int]:
    return list(IDS[unpack(tables().sets[row])].tolist())


@cache
def _member_set(row: int) -> frozenset[int]:
    return frozenset(_members(row))


def _shared(row: int) -> dict[str, int]:
    return values_of(int(tables().set_ones[row]), int(tables().set_mask[row]))
