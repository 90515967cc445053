"""The values in a table, and how they are written for a reader."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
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


def write_cell(value: Any) -> str:
    if isinstance(value, Estimate):
        if value.mean is None:
            kinds = {FAILED: "failed", "n/a": "n/a"}
            return next((kinds[k] for k in kinds if value.note.startswith(k)), "undefined")
        margin = "" if value.margin is None else f" ±{_write_float(value.margin, value.mean)}"
        return write_cell(value.mean) + margin
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if math.isnan(value):
            return "undefined"
        return f"{value:.0e}" if 0 < abs(value) < 0.0005 else _write_float(value, value)
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


def _write_float(value: float, like: float) -> str:
    return f"{value:,.{3 if abs(like) < 10 else 1}f}"
