"""What every sample is held to. It is worked out once, from the input and the held-out text."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from harness import Frames, Repertoire, Treebank, Wording

from .lengths import LengthWeights

_FEWEST_FOR_WEIGHTS = 100
_FILE = "to-span.parquet"


@dataclass(frozen=True)
class Standard:
    repertoire: Repertoire
    weights: LengthWeights
    to_span: pa.LargeListArray
    """The frames of each distinct input sentence of the lengths that are judged."""

    @classmethod
    def of(cls, input: Treebank, held_out: Treebank | None, known_from: int) -> Self:
        repertoire = Repertoire.of(input, known_from)
        distinct, own_lengths = _distinct_with_lengths(input)
        lengths, source = own_lengths, "the input's distinct sentences"
        if held_out is not None:
            new = new_sentences(held_out, repertoire)
            if len(new) >= _FEWEST_FOR_WEIGHTS:
                lengths, source = Wording.of(new).lengths, "the held-out text's new sentences"
        weights = LengthWeights.of(lengths, source)

        wanted = distinct[weights.span.holds(own_lengths) & input.parsed[distinct]]
        frames = Frames.of(input.take(wanted))
        offsets = np.searchsorted(frames.sentences, np.arange(len(wanted) + 1))
        to_span = pa.LargeListArray.from_arrays(offsets, frames.written.dictionary_decode())
        return cls(repertoire, weights, to_span)

    def save(self, folder: Path) -> None:
        self.repertoire.save(folder)
        self.weights.save(folder)
        pq.write_table(pa.table({"frames": self.to_span}), folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / _FILE) as file:
            to_span = file.read(use_threads=False)["frames"].combine_chunks()
        return cls(Repertoire.load(folder), LengthWeights.load(folder), to_span)


def _distinct_with_lengths(treebank: Treebank) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    wording = Wording.of(treebank)
    distinct = wording.distinct
    return distinct, wording.lengths[distinct]


def new_sentences(treebank: Treebank, repertoire: Repertoire) -> Treebank:
    """Those that the input lacks, each once, with the tree that it has where it first stands."""
    distinct = Wording.of(treebank).distinct
    return treebank.take(distinct[repertoire.is_new(treebank)[distinct]])
