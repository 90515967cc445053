"""The values in a table, and how they are written for a reader."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

from ..runs.results import FAILED, Row


@dataclass(frozen=True)
class Estimate:
    """A measure over seeds."""

    mean: float | None
    margin: float | None = None
    """Half the 95% t interval, where there are several seeds."""
    note: str = ""

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        values = [row["value"] for row in rows if row["value"] is not None]
        note = next((row["note"] for row in rows if row["note"]), "")
        if values and len(values) < len(rows):
            note = f"{len(values)} of {len(rows)} seeds; {note}"
        if len(values) < 2:
            return cls(values[0] if values else None, None, note)
        from scipy.special import stdtrit

        error = statistics.stdev(values) / math.sqrt(len(values))
        return cls(statistics.fmean(values), float(stdtrit(len(values) - 1, 0.975)) * error, note)


@dataclass
class Sheet:
    """A table, ready to be shown."""

    name: str
    title: str
    rows: list[dict[str, Any]]
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    """Why values are undefined."""
    in_terminal: bool = False

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows for column in row))

    def is_numeric(self, column: str) -> bool:
        return not any(isinstance(row.get(column), str) for row in self.rows[:500])

    @cached_property
    def written(self) -> list[list[str]]:
        """The cells as text, with one number of decimals down each column."""
        cells = [[row.get(column) for row in self.rows] for column in self.columns]
        written = [[*map(partial(write_cell, decimals=_decimals(each)), each)] for each in cells]
        return [list(row) for row in zip(*written, strict=True)]


def number_in(cell: Any) -> float | None:
    value = cell.mean if isinstance(cell, Estimate) else cell
    return value if isinstance(value, int | float) and not math.isnan(value) else None


def write_cell(value: Any, decimals: int = 3) -> str:
    if isinstance(value, Estimate):
        if value.mean is None:
            kinds = {FAILED: "failed", "n/a": "n/a"}
            return next((kinds[k] for k in kinds if value.note.startswith(k)), "undefined")
        margin = "" if value.margin is None else f" ±{value.margin:,.{decimals}f}"
        return write_cell(value.mean, decimals) + margin
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if math.isnan(value):
            return "undefined"
        vanishes = 0 < abs(value) < 0.0005 and decimals == 3  # as a p value may
        return f"{value:.0e}" if vanishes else f"{value:,.{decimals}f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


def _decimals(column: list[Any]) -> int:
    largest = max((abs(number_in(cell) or 0) for cell in column), default=0)
    return 3 if largest < 3 else 2 if largest < 30 else 1
