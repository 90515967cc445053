"""Each catena's nearest neighbours in a space, in a form that is small enough to store."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..base.parquet import write_table
from .distinct import distinct
from .lists import Catenae
from .space import Space
from .svd import Matrix

_ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Neighbours:
    """The nearest catenae to each in a `Space`, which can be read without building it again."""

    table: pa.Table
    """A row for each `catena` that has a vector, with the rows `nearest` and their `cosines`."""

    @classmethod
    def find(cls, space: Space, n: int = 10) -> Self:
        """The `n` nearest to each catena. Cosines are kept to four decimals."""
        places = np.flatnonzero(np.isfinite(space.vectors[:, 0]))
        vectors, n = space.vectors[places], max(0, min(n, len(places) - 1))
        nearest, cosines = _nearest(vectors, n)
        offsets = pa.array(np.arange(len(places) + 1) * n, pa.int32())
        columns = {
            "catena": space.catenae.spellings.take(places),
            "nearest": pa.ListArray.from_arrays(offsets, nearest),
            "cosines": pa.ListArray.from_arrays(offsets, cosines.clip(-1, 1).round(4)),
        }
        return cls(pa.table(columns))

    def of(self, catena: str) -> list[tuple[str, float]]:
        """The nearest first, each with its cosine. Empty if the catena has no vector."""
        row = pc.index(self.table["catena"], Catenae.from_spellings([catena]).spellings[0]).as_py()
        if row < 0:
            return []
        names = [self.table["catena"][each].as_py() for each in self.table["nearest"][row].as_py()]
        found = zip(names, self.table["cosines"][row].as_py(), strict=True)
        return sorted(found, key=lambda each: (-each[1], each[0]))

    def save(self, file: Path) -> None:
        write_table(self.table, file)

    @classmethod
    def load(cls, file: Path) -> Self:
        with pq.ParquetFile(file) as stored:
            return cls(stored.read())


def _nearest(vectors: Matrix, n: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """For each vector, the rows of `n` others and their cosines, end to end."""
    first, which = distinct(vector.tobytes() for vector in vectors)  # twins have one
    different = vectors[first]
    nearest = np.empty((len(first), n + 1), np.int32)
    cosines = np.empty((len(first), n + 1))
    for start in range(0, len(first), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        distances = (-different[rows] @ different.T).take(which, axis=1)
        nearest[rows] = np.argpartition(distances, n, axis=1)[:, : n + 1]
        cosines[rows] = -np.take_along_axis(distances, nearest[rows], axis=1)
    nearest, cosines = nearest[which], cosines[which]
    # None is its own neighbour. One that is not among its n + 1 drops the last, the farthest.
    dropped = nearest == np.arange(len(vectors))[:, None]
    dropped[:, -1] |= ~dropped.any(axis=1)
    return nearest[~dropped], cosines[~dropped]
