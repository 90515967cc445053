"""Dependency trees, held as columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self, overload

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..base.parquet import write_table
from .packing import joined
from .sentences import attach_punctuation
from .trees import Sentence, Token

_TOKEN_FIELDS = ("form", "lemma", "upos", "xpos", "feats", "relation")
_NO_SPACE = "SpaceAfter=No"
_PART_WORDS = 1_000_000
UNPARSED = "unparsed"
"""The relation of every word in a sentence that its parser gave up on."""


class Column(NamedTuple):
    """One attribute of every word: word i has `values[codes[i]]`."""

    codes: NDArray[np.int32]
    values: list[str]

    def where(self, wanted: Sequence[bool]) -> NDArray[np.bool_]:
        """Spread an answer for each value over the words."""
        return np.array(wanted, dtype=bool).take(self.codes)


@dataclass(frozen=True)
class Treebank:
    """Parsed sentences, in order. Iterate it, or index it from 0, to read each `Sentence`.

    Work on whole columns is far quicker.
    `words` has `head` (numbered from 1 within the sentence, 0 for a root) and dictionary-encoded
    `form`, `lemma`, `upos`, `xpos`, `feats`, `relation`, `misc` and `multiword` (for the first word
    of a multi-word token, its last ID, form and MISC, tab-separated). `sentences` has `text` and
    `length`.
    """

    words: pa.Table
    sentences: pa.Table

    def __len__(self) -> int:
        return len(self.sentences)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...

    @overload
    def __getitem__(self, index: slice) -> Self: ...

    def __getitem__(self, index: int | slice) -> Sentence | Self:
        chosen = range(len(self))[index]
        return self.take(chosen) if isinstance(chosen, range) else next(iter(self.take([chosen])))

    def __iter__(self) -> Iterator[Sentence]:
        columns = [self.split(name) for name in ("head", *_TOKEN_FIELDS)]
        for text, heads, *values in zip(self.texts, *columns, strict=True):
            rows = enumerate(zip(*values, strict=True), 1)
            words = [Token(position, *row) for position, row in rows]
            for word, head in zip(words, heads, strict=True):
                if head:
                    word.head = words[head - 1]
                    words[head - 1].dependents.append(word)
            yield Sentence(text, words)

    @property
    def texts(self) -> list[str]:
        """Each sentence's `# text`, which is empty if its file had none."""
        return list(self.sentences["text"].to_pylist())

    @property
    def lengths(self) -> NDArray[np.int32]:
        """The number of words in each sentence, punctuation included."""
        return np.asarray(self.sentences["length"].to_numpy())

    @property
    def starts(self) -> NDArray[np.int64]:
        """The index of each sentence's first word."""
        return np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    @property
    def sentence_of_words(self) -> NDArray[np.intp]:
        """The index of each word's sentence."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def parents(self) -> NDArray[np.int32]:
        """The index of each word's head. A root is its own parent."""
        heads = self.words["head"].to_numpy()
        before = np.repeat((self.starts - 1).astype(np.int32), self.lengths)
        return np.where(heads == 0, np.arange(len(heads), dtype=np.int32), before + heads)

    @property
    def parsed(self) -> NDArray[np.bool_]:
        """For each sentence, whether it has a real tree."""
        relation = self.column("relation")
        return relation.where([value != UNPARSED for value in relation.values])[self.starts]

    def column(self, name: str) -> Column:
        """One attribute of all words, as `codes` into a list of distinct `values`."""
        coded = self.words[name].combine_chunks().dictionary_encode()
        return Column(np.asarray(coded.indices.to_numpy(), np.int32), coded.dictionary.to_pylist())

    def parts(self) -> Iterator[Self]:
        """The sentences in order, about a million words at a time, and with nothing copied.

        There is always a part, if only an empty one. A column has the same `values` in all.
        """
        words, word_ends = self.words.unify_dictionaries(), np.cumsum(self.lengths, dtype=np.int64)
        cuts = np.searchsorted(word_ends, range(_PART_WORDS, len(words), _PART_WORDS))
        start = 0
        for first, last in pairwise([0, *np.unique(cuts[cuts > 0]).tolist(), len(self)]):
            end = int(word_ends[last - 1]) if last else 0
            yield type(self)(words[start:end], self.sentences[first:last])
            start = end

    def split(self, name: str) -> Iterator[list[Any]]:
        """One attribute of the words, as a list for each sentence."""
        codes, values = self.column(name)
        for start, length in zip(self.starts, self.lengths, strict=True):
            yield [values[code] for code in codes[start : start + length].tolist()]

    def written(self) -> list[str]:
        """The sentences as in writing: the `# text` lines, or else the tokens put together."""
        texts = self.texts
        if not all(texts):
            columns = (self.split(name) for name in ("form", "misc", "multiword"))
            texts = [text or _written(*words) for text, *words in zip(texts, *columns, strict=True)]
        notes = self.column("misc").values + self.column("multiword").values
        records_spacing = any(_NO_SPACE in note for note in notes)
        return texts if records_spacing else [attach_punctuation(text) for text in texts]

    def take(self, sentences: Sequence[int] | NDArray[np.integer]) -> Self:
        """The given sentences, in the given order."""
        chosen = np.asarray(sentences, dtype=np.int64)
        lengths = self.lengths[chosen]
        # Indices of 32 bits, since they take more room than any column does.
        shift = self.starts[chosen] - (np.cumsum(lengths) - lengths)
        words = np.repeat(shift.astype(np.int32), lengths)
        words += np.arange(len(words), dtype=np.int32)
        return type(self)(self.words.take(words), self.sentences.take(chosen))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        names = parts[0].words.column_names
        words = {name: joined([part.words[name] for part in parts]) for name in names}
        sentences = [part.sentences for part in parts]  # only some may have columns of comments
        return cls(pa.table(words), pa.concat_tables(sentences, promote_options="default"))

    def save(self, folder: Path) -> None:
        write_table(self.words, folder / "words.parquet")
        write_table(self.sentences, folder / "sentences.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / "words.parquet") as file:
            names = file.schema_arrow.names
            words = {name: joined(file.read([name]).columns) for name in names}
        pa.default_memory_pool().release_unused()  # what unpacking took
        with pq.ParquetFile(folder / "sentences.parquet") as file:
            return cls(pa.table(words), file.read())


def _written(forms: list[str], notes: list[str], tokens: list[str]) -> str:
    text, covered = "", 0
    for position, (form, note, token) in enumerate(zip(forms, notes, tokens, strict=True), 1):
        if position <= covered:
            continue
        if token:
            last, form, note = token.split("\t")
            covered = int(last)
        text += form if _NO_SPACE in note else f"{form} "
    return text.rstrip()
