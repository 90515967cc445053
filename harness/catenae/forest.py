"""The words of a treebank that count, as integers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..base.files import read_json, write_json
from ..text.treebank import Column, Treebank
from .rules import Rules
from .spelling import LEVELS, UPOS, spell

_ARRAYS = ("types", "word_type", "parent", "sentence")
_COLUMN_OF_LEVEL = ("form", "upos", "relation")


class Stretch(NamedTuple):
    """Some neighbouring sentences of a forest, and their words."""

    sentences: range
    words: range


@dataclass(frozen=True)
class Forest:
    symbols: list[str]
    """Every form, part of speech and relation, spelled."""
    types: NDArray[np.int32]
    """The three symbols of each distinct kind of word."""
    word_type: NDArray[np.int32]
    parent: NDArray[np.int32]
    """A root is its own parent."""
    sentence: NDArray[np.int32]
    """Each word's sentence, numbered as in the treebank."""
    sentences: int
    share_counted: float
    """Of the words that are not punctuation."""

    @classmethod
    def from_treebank(cls, treebank: Treebank, rules: Rules) -> Self:
        # With room for every word. Only the pages that get written take up memory.
        word_type, parent, sentence = np.empty((3, len(treebank.words)), np.int32)
        triples = np.empty(0, np.int64)  # each type's three codes, as one number
        counted = sentences = not_punctuation = 0
        for part in treebank.parts():
            is_counted = counted_words(part, rules)
            here = slice(counted, counted + int(is_counted.sum()))
            columns = [part.column(name) for name in _COLUMN_OF_LEVEL]
            shape = [len(column.values) for column in columns]
            own = np.ravel_multi_index([column.codes[is_counted] for column in columns], shape)
            numbered = pa.array(np.append(triples, own)).dictionary_encode()
            word_type[here] = numbered.indices[len(triples) :].to_numpy()
            triples = numbered.dictionary.to_numpy()
            new_index = np.cumsum(is_counted, dtype=np.int32) + (counted - 1)
            parent[here] = new_index[part.parents[is_counted]]
            sentence[here] = sentences + part.sentence_of_words[is_counted]
            counted, sentences = here.stop, sentences + len(part)
            not_punctuation += int((~_is_punctuation(columns[UPOS])).sum())
        symbols, types = _spelled(columns, np.unravel_index(triples, shape))
        return cls(
            symbols=symbols,
            types=types,
            word_type=word_type[:counted],
            parent=parent[:counted],
            sentence=sentence[:counted],
            sentences=sentences,
            share_counted=counted / max(1, not_punctuation),
        )

    def first(self, sentences: int) -> Self:
        end = np.searchsorted(self.sentence, sentences)
        words = {name: getattr(self, name)[:end] for name in ("word_type", "parent", "sentence")}
        return replace(self, **words, sentences=sentences)

    def stretches(self, count: int) -> list[Stretch]:
        """The forest cut into so many, with equal numbers of sentences."""
        edges = (np.arange(count + 1) * self.sentences // count).astype(np.int32)
        starts = np.searchsorted(self.sentence, edges)
        both = zip(pairwise(edges.tolist()), pairwise(starts.tolist()), strict=True)
        return [Stretch(range(*sentences), range(*words)) for sentences, words in both]

    def save(self, folder: Path) -> None:
        rest = {name: value for name, value in vars(self).items() if name not in _ARRAYS}
        write_json(folder / "forest.json", rest)
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = {name: np.load(folder / f"{name}.npy") for name in _ARRAYS}
        return cls(**read_json(folder / "forest.json"), **arrays)


def counted_words(treebank: Treebank, rules: Rules) -> NDArray[np.bool_]:
    """For each word, whether it may be part of a catena."""
    relation, lengths = treebank.column("relation"), treebank.lengths
    bases = [value.lower().partition(":")[0] for value in relation.values]
    dropped = _is_punctuation(treebank.column("upos"))
    dropped |= relation.where([base in rules.dropped for base in bases])
    dropped |= np.repeat((lengths > rules.max_length) | ~treebank.parsed, lengths)
    parent = treebank.parents.astype(np.intp)
    while (below := dropped.take(parent) & ~dropped).any():
        dropped |= below
    return ~dropped


def _is_punctuation(upos: Column) -> NDArray[np.bool_]:
    return upos.where([value.upper() == "PUNCT" for value in upos.values])


def _spelled(
    columns: Sequence[Column], codes: Sequence[NDArray[Any]]
) -> tuple[list[str], NDArray[np.int32]]:
    """A forest's `symbols` and `types`, from each level's column and each type's code in it."""
    index: dict[str, int] = {}
    types = np.empty((len(codes[0]), len(LEVELS)), np.int32)
    for level in LEVELS:
        used, inverse = np.unique(codes[level], return_inverse=True)
        spelled = (spell(level, columns[level].values[code]) for code in used)
        numbers = [index.setdefault(symbol, len(index)) for symbol in spelled]
        types[:, level] = np.array(numbers, np.int32)[inverse]
    return list(index), types
