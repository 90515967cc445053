"""Finding the distinct ones among many rows, sooner than `np.unique` does."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]


def distinct(rows: Iterable[Hashable]) -> tuple[Places, Places]:
    """Where each distinct row first stands, and for every row, which of those it is."""
    numbers: dict[Hashable, int] = {}
    return _first_and_which([numbers.setdefault(row, len(numbers)) for row in rows])


def distinct_sorted(rows: NDArray[np.int32]) -> tuple[Places, Places]:
    """The same for rows of numbers from -1 up, with the distinct ones in sorted order."""
    base = int(rows.max(initial=0)) + 2
    keys = np.zeros(len(rows), np.int64)
    for column in rows.T:
        if keys.max(initial=0) >= np.iinfo(np.int64).max // base:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + column + 1
    return _first_and_which(keys)


def _first_and_which(keys: Any) -> tuple[Places, Places]:
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return first, which
