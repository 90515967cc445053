"""What an input has: its sentences, its words and its frames."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..base.errors import HarnessError
from .frames import Frames
from .treebank import Treebank
from .wording import Wording

KNOWN_FROM = 3
"""How many distinct sentences make a frame known. One or two may be the parser's mistakes."""

_FILE = "repertoire.parquet"
_FORMAT = 1


class UnseenFrame(NamedTuple):
    position: int
    """Of the frame's word in its sentence, from 1, as in CoNLL-U."""
    frame: str
    """Such as `root: nsubj aux VERB obj`."""


@dataclass(frozen=True)
class Repertoire:
    """An input's sentences, words and known frames, to hold the sentences of any treebank against.

    Sentences and words are compared in lower case and without punctuation. A frame is known if
    three distinct sentences of the input have it. Each method answers for every sentence, in order.
    """

    sentences: pa.Array
    words: pa.Array
    frames: pa.Array
    """The known ones, as they are written."""

    @classmethod
    def of(cls, input: Treebank, known_from: int = KNOWN_FROM) -> Self:
        wording = Wording.of(input)
        sentences, words = wording.sentences, pc.unique(wording.words).dictionary_decode()
        del wording  # the input may be huge
        frames = Frames.of(input)
        kinds = frames.written.dictionary
        pairs = sentences.indices.to_numpy().astype(np.int64)[frames.sentences]
        pairs *= len(kinds)
        pairs += frames.written.indices.to_numpy()
        pairs = pairs[input.parsed[frames.sentences]]
        pairs.sort()
        distinct = pairs[np.diff(pairs, prepend=-1) != 0]
        counts = np.bincount(distinct % len(kinds), minlength=len(kinds))
        return cls(sentences.dictionary, words, kinds.filter(counts >= known_from))

    def is_new(self, treebank: Treebank) -> NDArray[np.bool_]:
        """Whether its words are those of no input sentence. A new one may stand several times."""
        return _lacking(self.sentences, Wording.of(treebank).sentences)

    def has_known_words(self, treebank: Treebank) -> NDArray[np.bool_]:
        """Whether the input has each of its words."""
        wording = Wording.of(treebank)
        sentence = np.repeat(np.arange(len(treebank)), wording.lengths)
        unknown = sentence[_lacking(self.words, wording.words)]
        return np.asarray(np.bincount(unknown, minlength=len(treebank)) == 0)

    def has_known_frames(self, treebank: Treebank) -> NDArray[np.bool_]:
        """Whether all its frames are known. False for a sentence that its parser gave up on."""
        frames = Frames.of(treebank)
        unseen = frames.sentences[self.is_unseen(frames)]
        return treebank.parsed & np.equal(np.bincount(unseen, minlength=len(treebank)), 0)

    def is_clean(self, treebank: Treebank) -> NDArray[np.bool_]:
        """Whether its words and its frames are all known."""
        return self.has_known_words(treebank) & self.has_known_frames(treebank)

    def unseen_frames(self, treebank: Treebank) -> list[list[UnseenFrame]]:
        """Its frames that are not known."""
        frames = Frames.of(treebank)
        unseen = self.is_unseen(frames)
        sentences = frames.sentences[unseen]
        positions = frames.words[unseen] - treebank.starts[sentences] + 1
        written = frames.written.filter(unseen).dictionary_decode().to_pylist()
        found: list[list[UnseenFrame]] = [[] for _ in range(len(treebank))]
        rows = zip(sentences.tolist(), positions.tolist(), written, strict=True)
        for sentence, position, frame in rows:
            found[sentence].append(UnseenFrame(position, frame))
        return found

    def is_unseen(self, frames: Frames) -> NDArray[np.bool_]:
        """For each of the frames, and not for each sentence, whether it is not known."""
        return _lacking(self.frames, frames.written)

    def save(self, folder: Path) -> None:
        """Write one file into the folder, which `load` reads back."""
        lists = {"sentences": self.sentences, "words": self.words, "frames": self.frames}
        row = {
            name: pa.LargeListArray.from_arrays([0, len(strings)], strings)
            for name, strings in lists.items()
        }
        pq.write_table(pa.table({"format": [_FORMAT], **row}), folder / _FILE, use_dictionary=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / _FILE) as file:
            row = file.read(use_threads=False)
        if row["format"][0].as_py() > _FORMAT:
            raise HarnessError(f"{folder / _FILE} is from a later harness. Upgrade harness.")
        return cls(*(row[name][0].values for name in ("sentences", "words", "frames")))


def _lacking(known: pa.Array, found: pa.DictionaryArray) -> NDArray[np.bool_]:
    """For each string of `found`, whether `known` lacks it."""
    # The input is usually the larger, so it is looked up in the sample and not the other way.
    shared = pc.index_in(known, value_set=found.dictionary).drop_null().to_numpy()
    is_lacking = np.ones(len(found.dictionary), bool)
    is_lacking[shared] = False
    return np.asarray(is_lacking[found.indices.to_numpy()])
