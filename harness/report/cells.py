"""The values in a table, and how they are written for a reader."""

import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from ..plugin.results import Result, Status
from ..stats.seeds import margin_of

_LONGEST_TABLE = 40
DIGIT_SPACE = "\N{FIGURE SPACE}"
WRITTEN_NUMBER = re.compile(rf"(?P<whole>{DIGIT_SPACE}*[−-]?[\d,]+)(?P<rest>\.\d+(?: [\[(].*)?)")
"""A number that a metric gives as text, perhaps with its interval: `−0.25 [−0.31, −0.19]`."""


@dataclass(frozen=True)
class Estimate:
    """A measure over seeds."""

    mean: float | None
    margin: float | None = None
    """Half the 95% t interval, where there are several seeds."""
    note: str = ""
    status: Status = Status.VALUE
    has_failure: bool = False
    interval: tuple[float, float] | None = None
    """The 95% interval over seeds or, with one seed, the metric's own if it gave one."""

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        known = [result for result in results if result.value is not None]
        missing = [result for result in results if result.value is None]
        note = "; ".join(dict.fromkeys(each.note for each in [*missing, *known] if each.note))
        has_failure = any(result.status is Status.FAILED for result in results)
        if not known:
            return cls(None, None, note, results[0].status, has_failure)
        if missing:
            note = f"{len(known)} of {len(results)} seeds; {note}"
        values = [result.value for result in known if result.value is not None]
        mean = values[0] if len(values) == 1 else statistics.fmean(values)
        margin, interval = margin_of(values), None
        if margin is not None:
            interval = (mean - margin, mean + margin)
        elif known[0].low is not None and known[0].high is not None:
            interval = (known[0].low, known[0].high)
        return cls(mean, margin, note, has_failure=has_failure, interval=interval)


@dataclass(eq=False)
class Sheet:
    """A table, ready to be shown."""

    name: str
    title: str
    rows: list[dict[str, Any]]
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    """Why values are undefined."""
    in_terminal: bool = False
    naming_columns: int = 1
    """How many of the first columns, at least, say whose a row is."""
    causes: list[str] = field(default_factory=list)
    """The notes that tell why a step failed."""
    length: int = 0
    """How many rows the stored table has, of which `rows` may be only the first."""
    file: str = ""
    """Where they all are, within the run's folder."""

    @property
    def is_list(self) -> bool:
        """Whether it is so long that the page searches, sorts and pages it."""
        return len(self.rows) > _LONGEST_TABLE and not self.in_terminal

    @property
    def cut_note(self) -> str:
        if len(self.rows) >= self.length:
            return ""
        file = f"{self.file} in the run's folder" if self.file else "its CSV file"
        return (
            f"This list is cut: only the first {len(self.rows):,} of {self.length:,} rows are "
            f"here. All are in {file}."
        )

    def first(self, rows: int) -> Self:
        return replace(self, rows=self.rows[:rows], length=max(self.length, len(self.rows)))

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows for column in row))

    def is_numeric(self, column: str) -> bool:
        return not any(isinstance(row.get(column), str) for row in self.rows[:500])

    @cached_property
    def written(self) -> list[list[str]]:
        """The cells as text, with one number of decimals down each column."""
        columns = []
        for column in self.columns:
            cells = [row.get(column) for row in self.rows]
            decimals = _decimals(cells)
            written = [write_cell(cell, decimals) for cell in cells]
            columns.append(written if self.is_numeric(column) else _points_aligned(written))
        return [list(row) for row in zip(*columns, strict=True)]


def number_in(cell: Any) -> float | None:
    value = cell.mean if isinstance(cell, Estimate) else cell
    return value if isinstance(value, int | float) and not math.isnan(value) else None


def write_cell(value: Any, decimals: int = 3) -> str:
    if value is None:
        return ""
    if isinstance(value, Estimate):
        if value.mean is None:
            return str(value.status)
        margin = "" if value.margin is None else f" ±{value.margin:,.{decimals}f}"
        return write_cell(value.mean, decimals) + margin
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if math.isnan(value):
            return "undefined"
        vanishes = 0 < abs(value) < 0.0005 and decimals == 3  # as a p value may
        return f"{value:.0e}" if vanishes else f"{value:,.{decimals}f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _points_aligned(texts: list[str]) -> list[str]:
    """If most of them are numbers, those are padded so that their decimal points line up."""
    numbers = {text: found for text in texts if (found := WRITTEN_NUMBER.fullmatch(text))}
    if 2 * sum(text in numbers for text in texts) <= len(texts):
        return texts
    width = max(len(found["whole"]) for found in numbers.values())
    padded = {
        text: found["whole"].rjust(width, DIGIT_SPACE) + found["rest"]
        for text, found in numbers.items()
    }
    return [padded.get(text, text) for text in texts]


def _decimals(column: list[Any]) -> int:
    largest = max((abs(number_in(cell) or 0) for cell in column), default=0)
    if largest < 3:
        return 3
    return 2 if largest < 30 else 1
