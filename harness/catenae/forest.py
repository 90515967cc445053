"""The words of a treebank that count, as integers."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..base.files import read_json, write_json
from ..text.treebank import Column, Treebank
from .rules import Rules
from .spelling import LEVELS, spell

_ARRAYS = ("types", "word_type", "parent", "sentence")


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
        form, upos, relation = columns = [treebank.column(n) for n in ("form", "upos", "relation")]
        counts = counted_words(treebank, rules)
        kept = np.flatnonzero(counts)

        shape = (len(form.values), len(upos.values), len(relation.values))
        triples = np.ravel_multi_index([column.codes[kept] for column in columns], shape)
        encoded = pa.array(triples).dictionary_encode()
        index: dict[str, int] = {}
        types = np.empty((len(encoded.dictionary), 3), np.int32)
        for level, codes in zip(
            LEVELS, np.unravel_index(encoded.dictionary.to_numpy(), shape), strict=True
        ):
            used, inverse = np.unique(codes, return_inverse=True)
            spelled = (spell(level, columns[level].values[code]) for code in used)
            numbers = [index.setdefault(symbol, len(index)) for symbol in spelled]
            types[:, level] = np.array(numbers, np.int32)[inverse]
        return cls(
            symbols=list(index),
            types=types,
            word_type=encoded.indices.to_numpy().copy(),
            parent=(np.cumsum(counts, dtype=np.int32) - 1)[treebank.parents[kept]],
            sentence=np.repeat(np.arange(len(treebank), dtype=np.int32), treebank.lengths)[kept],
            sentences=len(treebank),
            share_counted=len(kept) / max(1, int((~_is_punctuation(upos)).sum())),
        )

    def first(self, sentences: int) -> Self:
        end = np.searchsorted(self.sentence, sentences)
        words = {name: getattr(self, name)[:end] for name in ("word_type", "parent", "sentence")}
        return replace(self, **words, sentences=sentences)

    def part(self, number: int, parts: int) -> tuple[NDArray[np.int32], ...]:
        """`parent`, `sentence` and `word_type` of one of so many runs of whole sentences."""
        edges = np.array([number, number + 1], np.int64) * self.sentences // parts
        start, end = np.searchsorted(self.sentence, edges.astype(np.int32)).tolist()
        return self.parent[start:end] - start, self.sentence[start:end], self.word_type[start:end]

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
