"""The input's sentences, n-grams and words, without case or punctuation."""

from collections.abc import Iterator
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
_SENTENCES_AT_ONCE = 200_000


class _Words:
    """A text's words, end to end."""

    def __init__(self, sentences: list[str]) -> None:
        tokens = pc.split_pattern(pa.array(sentences, pa.string()), " ")
        coded = tokens.flatten().dictionary_encode()
        bare = pc.replace_substring_regex(pc.utf8_lower(coded.dictionary), r"^\pP+|\pP+$", "")
        is_word = pc.match_substring_regex(bare, r"[\pL\pN]").take(coded.indices)
        self.forms = bare.take(coded.indices.filter(is_word))
        self.sentence = pc.list_parent_indices(tokens).filter(is_word).to_numpy().astype(np.int32)
        offsets = np.searchsorted(self.sentence, np.arange(len(sentences) + 1)).astype(np.int32)
        self.sentences = pc.binary_join(pa.ListArray.from_arrays(offsets, self.forms), " ")


def _in_parts(sentences: list[str]) -> Iterator[_Words]:
    """An input may be too large to work on at once. An empty text has one part."""
    for start in range(0, max(1, len(sentences)), _SENTENCES_AT_ONCE):
        yield _Words(sentences[start : start + _SENTENCES_AT_ONCE])


@dataclass(frozen=True)
class KnownWording:
    sentences: pa.Array
    words: pa.Array
    held_out_words: pa.Array
    ngrams: list[NDArray[np.int64]]
    """Sorted keys, from n = 2. A key joins the numbers of the first n − 1 words and the last."""

    @classmethod
    def of(cls, input: list[str], held_out: list[str]) -> Self:
        sentences, forms, sentence_of_words = [], [], []
        for text in _in_parts(input):
            sentences.append(text.sentences)
            forms.append(text.forms.dictionary_encode())
            sentence_of_words.append(text.sentence)
        coded = pa.chunked_array(forms).unify_dictionaries().chunks
        vocabulary, words = coded[0].dictionary, [part.indices.to_numpy() for part in coded]
        held_out_words = pa.chunked_array([text.forms.unique() for text in _in_parts(held_out)])
        return cls(
            sentences=pa.chunked_array(sentences).unique(),
            words=vocabulary,
            held_out_words=held_out_words.unique(),
            ngrams=_known_ngrams(words, sentence_of_words, len(vocabulary)),
        )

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
            starts, keys = _keys(n, numbers, words, text.sentence, len(self.words))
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


def _known_ngrams(
    words: list[NDArray[Any]], sentence: list[NDArray[Any]], vocabulary: int
) -> list[NDArray[np.int64]]:
    """`KnownWording.ngrams`, from each part's numbered words and the sentence of each."""
    ngrams, numbers = [], list(words)
    for n in range(2, _LONGEST + 1):
        distinct = []
        for part in range(len(words)):
            starts, keys = _keys(n, numbers[part], words[part], sentence[part], vocabulary)
            numbers[part] = np.full(len(words[part]), _ABSENT, np.int32)
            own, numbers[part][starts] = np.unique(keys, return_inverse=True)
            distinct.append(own)
        every = np.concatenate(distinct)
        every.sort()
        ngrams.append(every[np.diff(every, prepend=_ABSENT) != 0])
        for part, own in enumerate(distinct):  # from numbers within the part to those in the whole
            in_whole = np.append(np.searchsorted(ngrams[-1], own), _ABSENT).astype(np.int32)
            numbers[part] = in_whole[numbers[part]]
    return ngrams


def _keys(
    n: int, shorter: NDArray[Any], words: NDArray[Any], sentence: NDArray[Any], vocabulary: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where the n-grams start, and their keys, given the number of each (n − 1)-gram."""
    starts = np.flatnonzero(sentence[: 1 - n] == sentence[n - 1 :])
    first, last = shorter[starts].astype(np.int64), words[starts + n - 1]
    known = (first != _ABSENT) & (last != _ABSENT)
    return starts, np.where(known, first * vocabulary + last, _ABSENT)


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
