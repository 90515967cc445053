"""The words of a treebank's sentences, lower-cased and without punctuation."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .sentences import has_word
from .treebank import Treebank


@dataclass(frozen=True)
class Wording:
    """What sentences say, whatever their case and punctuation.

    A word is a token with a letter or a digit, so that no mistake of a tagger makes a sentence new.
    """

    words: pa.DictionaryArray
    """The words of all the sentences, end to end."""
    lengths: NDArray[np.int64]
    """The number of words in each sentence."""
    sentences: pa.DictionaryArray
    """Each sentence's words as one string. Sentences with the same words have the same index."""

    @classmethod
    def of(cls, treebank: Treebank) -> Self:
        forms = treebank.column("form").values
        has_letters = [has_word(form) for form in forms]
        lowered = pa.array([form.lower() for form in forms], pa.large_string()).dictionary_encode()
        words, lengths, sentences = [], [], []
        for part in treebank.parts():
            column = part.column("form")
            is_word = column.where(has_letters)
            words.append(lowered.take(column.codes[is_word]))
            lengths.append(np.bincount(part.sentence_of_words[is_word], minlength=len(part)))
            # A form may hold a space, but never a tab.
            sentences.append(join_runs(words[-1].dictionary_decode(), lengths[-1], "\t"))
        numbered = pa.chunked_array(sentences).dictionary_encode().combine_chunks()
        return cls(pa.concat_arrays(words), np.concatenate(lengths), numbered)

    @property
    def distinct(self) -> NDArray[np.intp]:
        """The indices of the sentences that repeat no earlier one."""
        _, first = np.unique(self.sentences.indices.to_numpy(), return_index=True)
        return np.sort(first)


def join_runs(strings: pa.Array, lengths: NDArray[np.int64], between: str) -> pa.Array:
    """One string for each run of `strings`."""
    runs = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths)), strings)
    return pc.binary_join(runs, pa.scalar(between, pa.large_string()))
