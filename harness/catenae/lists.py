"""A list of catenae, held as columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..base.errors import HarnessError
from ..base.files import read_json, write_json
from ..base.options import did_you_mean
from .distinct import distinct_sorted
from .spelling import FORM, elements_of, level_of

Kind = Literal["all", "lexical", "partial", "abstract"]
NONE = -1


def check_kind(kind: Kind) -> None:
    kinds = list(get_args(Kind))
    if kind not in kinds:
        hint = did_you_mean(str(kind), kinds)
        raise HarnessError(f"There is no kind {kind!r}.{hint} Choose from {', '.join(kinds)}.")


def form_range(kind: Kind, size: Any) -> tuple[Any, Any]:
    """The least and the most forms in a catena of this kind and size."""
    check_kind(kind)
    return {
        "all": (0, size),
        "lexical": (size, size),
        "partial": (1, size - 1),
        "abstract": (0, 0),
    }[kind]


@dataclass(frozen=True)
class Catenae:
    """Catenae with their frequency and MI in one sample.

    Row i of `elements` holds indices into `symbols`, padded with -1.
    """

    symbols: list[str]
    elements: NDArray[np.int32]
    frequency: NDArray[np.int64]
    mi: NDArray[np.float64]

    @classmethod
    def from_spellings(cls, catenae: Iterable[str]) -> Self:
        """Catenae to look up, written like `[the _NOUN]`."""
        rows = [elements_of(catena) for catena in catenae]
        index: dict[str, int] = {}
        elements = np.full((len(rows), max(map(len, rows), default=2)), NONE, np.int32)
        for number, row in enumerate(rows):
            elements[number, : len(row)] = [index.setdefault(each, len(index)) for each in row]
        return cls(list(index), elements, np.zeros(len(rows), np.int64), np.zeros(len(rows)))

    @classmethod
    def union(cls, lists: Sequence[Self]) -> Self:
        """Each catena once, with its place and counts from the first list that has it."""
        joined = cls.join(lists)
        return joined[np.sort(distinct_sorted(joined.elements)[0])]

    @classmethod
    def join(cls, lists: Sequence[Self]) -> Self:
        """The lists end to end, with any repeats."""
        symbols = sorted({symbol for each in lists for symbol in each.symbols})
        index = {symbol: number for number, symbol in enumerate(symbols)}
        width = max(each.elements.shape[1] for each in lists)
        recoded = []
        for each in lists:
            elements = np.full((len(each), width), NONE, np.int32)
            elements[:, : each.elements.shape[1]] = each.coded(index)
            recoded.append(cls(symbols, elements, each.frequency, each.mi))
        return cls.stack(recoded)

    @classmethod
    def stack(cls, lists: Sequence[Self]) -> Self:
        """The same, for lists that share their symbols and their width."""
        elements = np.concatenate([each.elements for each in lists])
        frequency = np.concatenate([each.frequency for each in lists])
        return cls(lists[0].symbols, elements, frequency, np.hstack([each.mi for each in lists]))

    def __len__(self) -> int:
        return len(self.elements)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(self.symbols, self.elements[rows], self.frequency[rows], self.mi[rows])

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.asarray((self.elements != NONE).sum(axis=1))

    @property
    def levels(self) -> NDArray[np.int8]:
        """Like `elements`: 0 for a form, 1 for a part of speech, 2 for a relation."""
        return np.array([*map(level_of, self.symbols), NONE], np.int8)[self.elements]

    def is_kind(self, kind: Kind) -> NDArray[np.bool_]:
        forms = (self.levels == FORM).sum(axis=1)
        least, most = form_range(kind, self.sizes)
        return np.asarray((forms >= least) & (forms <= most))

    @cached_property
    def spellings(self) -> pa.Array:
        """Each catena in square brackets, as an Arrow array."""
        offsets = np.append(0, self.sizes.cumsum()).astype(np.int32)
        flat = pa.array(self.symbols, pa.string()).take(self.elements[self.elements != NONE])
        inner = pc.binary_join(pa.ListArray.from_arrays(offsets, flat), " ")
        return pc.binary_join_element_wise("[", inner, "]", "")

    def positions_in(self, other: Self) -> NDArray[np.int32]:
        """Where each catena stands in another list, or -1."""
        found = pc.index_in(self.spellings, value_set=other.spellings)
        return np.asarray(found.fill_null(NONE).to_numpy())

    def coded(self, index: dict[str, int]) -> NDArray[np.int32]:
        """`elements` in another numbering. A symbol that it lacks becomes `len(index)`."""
        numbers = [index.get(symbol, len(index)) for symbol in self.symbols]
        return np.array([*numbers, NONE], np.int32)[self.elements]

    def ranked(self) -> Self:
        """Highest MI first, and ties by spelling."""
        keys = [("mi", "descending"), ("catena", "ascending")]
        return self[pc.sort_indices(self.table(), sort_keys=keys).to_numpy()]

    def compact(self) -> Self:
        """The same list without the symbols that it does not use."""
        used = np.flatnonzero(np.bincount(self.elements[self.elements != NONE]))
        index = {self.symbols[old]: new for new, old in enumerate(used)}
        return replace(self, symbols=list(index), elements=self.coded(index))

    def table(self) -> pa.Table:
        """The columns `catena`, `frequency` and `mi`."""
        return pa.table({"catena": self.spellings, "frequency": self.frequency, "mi": self.mi})

    def save(self, folder: Path) -> None:
        write_json(folder / "symbols.json", self.symbols)
        for name in ("elements", "frequency", "mi"):
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = (np.load(folder / f"{name}.npy") for name in ("elements", "frequency", "mi"))
        return cls(read_json(folder / "symbols.json"), *arrays)
