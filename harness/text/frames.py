"""Frames: a word's relation, then its part of speech among its dependents' relations."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .treebank import Treebank
from .wording import join_runs

_LEFT_OUT = ("punct", "discourse", "vocative")


@dataclass(frozen=True)
class Frames:
    """A treebank's frames, in the order of their words.

    *You can give it* has one: `root: nsubj aux VERB obj`. Punctuation, `discourse` and `vocative`
    dependents are left out, and a word with no other dependents has no frame.
    """

    words: NDArray[np.intp]
    """For each frame, the index of its word in `treebank.words`."""
    sentences: NDArray[np.intp]
    """For each frame, the index of its sentence."""
    written: pa.DictionaryArray
    """Each frame as a string. Equal frames have the same index."""

    @classmethod
    def of(cls, treebank: Treebank) -> Self:
        words, sentences, written = [], [], []
        words_before = sentences_before = 0
        for part in treebank.parts():
            frames = cls._of_part(part)
            words.append(frames.words + words_before)
            sentences.append(frames.sentences + sentences_before)
            written.append(frames.written)
            words_before += len(part.words)
            sentences_before += len(part)
        return cls(np.concatenate(words), np.concatenate(sentences), pa.concat_arrays(written))

    @classmethod
    def _of_part(cls, treebank: Treebank) -> Self:
        relation, tag = treebank.column("relation"), treebank.column("upos")
        parents = treebank.parents
        dependents = np.flatnonzero(_is_counted(treebank) & (parents != np.arange(len(parents))))
        sizes = np.bincount(parents[dependents], minlength=len(parents))
        heads = np.flatnonzero(sizes)

        # A frame has three kinds of part: its word's relation, its word's tag, and each dependent.
        labels = [*(f"{each}:" for each in relation.values), *tag.values, *relation.values]
        first_tag = len(relation.values)
        first_dependent = first_tag + len(tag.values)
        label = np.concatenate(
            [
                relation.codes[heads],
                first_tag + tag.codes[heads],
                first_dependent + relation.codes[dependents],
            ]
        )
        owner = np.concatenate([heads, heads, parents[dependents]])
        place = np.concatenate([np.zeros_like(heads), 1 + heads, 1 + dependents])
        order = np.argsort(owner * (len(parents) + 1) + place, kind="stable")
        parts = pa.array(labels, pa.large_string()).take(label[order])
        written = join_runs(parts, sizes[heads] + 2, " ").dictionary_encode()
        return cls(heads, treebank.sentence_of_words[heads], written)

    @property
    def codes(self) -> NDArray[np.int64]:
        """For each frame, its place in `written.dictionary`."""
        return np.asarray(self.written.indices.to_numpy(), np.int64)


def _is_counted(treebank: Treebank) -> NDArray[np.bool_]:
    """For each word, whether it is a part of its head's frame."""
    relation, tag = treebank.column("relation"), treebank.column("upos")
    is_left_out = relation.where([each.split(":")[0] in _LEFT_OUT for each in relation.values])
    return ~is_left_out & tag.where([each.upper() != "PUNCT" for each in tag.values])
