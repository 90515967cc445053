"""The input's sentences, n-grams and words, without case or punctuation."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from harness import Mean, Undefined

_LONGEST = 5
_ABSENT = -1


class _Words:
    """A text's words, end to end."""

    def __init__(self, sentences: list[str]) -> None:
        tokens = pc.split_pattern(pa.array(sentences, pa.string()), " ")
        coded = tokens.flatten().dictionary_encode()
        bare = pc.replace_substring_regex(pc.utf8_lower(coded.dictionary), r"^\pP+|\pP+$", "")
        is_word = pc.match_substring_regex(bare, r"[\pL\pN]").take(coded.indices)
        self.forms = bare.take(coded.indices.filter(is_word))
        self.sentence = pc.list_parent_indices(tokens).filter(is_word).to_numpy()
        offsets = np.searchsorted(self.sentence, np.arange(len(sentences) + 1)).astype(np.int32)
        self.sentences = pc.binary_join(pa.ListArray.from_arrays(offsets, self.forms), " ")

    def starts(self, n: int) -> NDArray[np.intp]:
        """Where `n` words of one sentence begin."""
        return np.flatnonzero(self.sentence[: 1 - n] == self.sentence[n - 1 :])


@dataclass(frozen=True)
class KnownWording:
    sentences: pa.Array
    words: pa.Array
    held_out_words: pa.Array
    ngrams: list[NDArray[np.int64]]
    """Sorted keys, from n = 2. A key joins the numbers of the first n − 1 words and the last."""

    @classmethod
    def of(cls, input: list[str], held_out: list[str]) -> Self:
        text = _Words(input)
        known = cls(
            text.sentences.unique(), text.forms.unique(), _Words(held_out).forms.unique(), []
        )
        words = numbers = known._numbered(text)
        for n in range(2, _LONGEST + 1):
            starts, keys = known._keys(text, n, numbers, words)
            numbers = np.full(len(words), _ABSENT)
            distinct, numbers[starts] = np.unique(keys, return_inverse=True)
            known.ngrams.append(distinct)
        return known

    def novelty_of(self, sentences: list[str]) -> dict[str, Mean | Undefined]:
        text = _Words(sentences)
        novel = _lacking(self.sentences, text.sentences)
        shares: dict[str, Mean | Undefined] = {}
        if sentences:
            shares["novel_sentences"] = Mean.of_share(int(novel.sum()), len(novel))
        else:
            shares["novel_sentences"] = Undefined("the sample has no sentence")
        words = numbers = self._numbered(text)
        for n, known in enumerate(self.ngrams, 2):
            starts, keys = self._keys(text, n, numbers, words)
            places = np.searchsorted(known, keys)
            novel = (keys == _ABSENT) | (np.append(known, _ABSENT)[places] != keys)
            numbers = np.full(len(words), _ABSENT)
            numbers[starts] = np.where(novel, _ABSENT, places)
            shares[f"novel_{n}grams"] = _share(
                novel, text.sentence[starts], f"sentence of {n} words or more"
            )
        outside = (words == _ABSENT) & _lacking(self.held_out_words, text.forms)
        shares["novel_words"] = _share(words == _ABSENT, text.sentence, "word")
        return shares | {"words_outside_corpus": _share(outside, text.sentence, "word")}

    def save(self, folder: Path) -> None:
        columns = [self.sentences, self.words, self.held_out_words, *self.ngrams]
        for number, column in enumerate(columns):
            pq.write_table(pa.table({"known": column}), folder / f"{number}.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        files = (pq.ParquetFile(folder / f"{number}.parquet") for number in range(2 + _LONGEST))
        sentences, words, held_out, *ngrams = (file.read()[0].combine_chunks() for file in files)
        return cls(sentences, words, held_out, [keys.to_numpy() for keys in ngrams])

    def _numbered(self, text: _Words) -> NDArray[np.int64]:
        numbers = pc.index_in(text.forms, value_set=self.words).fill_null(_ABSENT)
        return np.asarray(numbers, np.int64)

    def _keys(
        self, text: _Words, n: int, shorter: NDArray[Any], words: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Where the n-grams start, and their keys, given the number of each (n − 1)-gram."""
        starts = text.starts(n)
        first, last = shorter[starts], words[starts + n - 1]
        known = (first != _ABSENT) & (last != _ABSENT)
        return starts, np.where(known, first * len(self.words) + last, _ABSENT)


def _lacking(known: pa.Array, found: pa.Array) -> NDArray[np.bool_]:
    return ~np.asarray(pc.is_in(found, value_set=known), bool)


def _share(novel: NDArray[np.bool_], sentence: NDArray[Any], what: str) -> Mean | Undefined:
    """Novelty comes in runs within a sentence, so the interval is over whole sentences."""
    if not len(novel):
        return Undefined(f"the sample has no {what}")
    sizes = np.bincount(sentence)
    share = Mean.of_ratio(np.bincount(sentence, novel), sizes)
    if share.low is None or share.high is None:
        return share
    if novel.all() or not novel.any():  # no spread is seen, but another sample might show some
        sentences = int(np.count_nonzero(sizes))
        return Mean.of_share(share * sentences, sentences)
    return Mean(share, max(0, share.low), min(1, share.high))
