"""One feature of every node, held as codes into its distinct values."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

_FEW = 8  # so many comparisons of small codes are still quicker than one look-up


@dataclass(frozen=True)
class Values:
    """Node i has `distinct[codes[i]]`, which is null if it has none."""

    codes: NDArray[np.unsignedinteger]
    distinct: pa.Array

    def where(self, wanted: Mask) -> Mask:
        """Spread an answer for each distinct value over the nodes."""
        is_common = bool(2 * wanted.sum() > len(wanted))
        exceptions = np.flatnonzero(wanted != is_common)
        if len(exceptions) > _FEW:
            return np.asarray(wanted[self.codes])
        mask = np.zeros(len(self.codes), bool)
        for code in exceptions.tolist():
            mask |= self.codes == code
        return ~mask if is_common else mask

    def rewritten(self, rewrite: Callable[[str], str | None]) -> "Values":
        values = [None if each is None else rewrite(each) for each in self.distinct.to_pylist()]
        return Values(self.codes, pa.array(values, pa.string()))

    @property
    def is_empty(self) -> bool:
        return bool(self.distinct.null_count == len(self.distinct))
