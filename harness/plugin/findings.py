"""What a metric returns: numbers, tables, figures and plain statements."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.errors import Undefined
from ..base.labels import slug


@dataclass
class Table:
    name: str
    """For the file and for `Run.table`."""
    title: str
    rows: Sequence[Mapping[str, Any]]
    """Each maps the same headings to text, numbers, None or, among numbers, `Undefined`."""
    caption: str = ""
    in_terminal: bool = False
    """Whether the run prints it too. Such a table should be short and fit 80 columns."""
    rows_on_page: int = 10_000
    """The page shows no more than this. The table's files hold every row."""

    def save(self, folder: Path) -> dict[str, Any]:
        import pyarrow as pa
        import pyarrow.parquet as pq

        from ..report.formats import as_csv

        cells = [cell for row in self.rows for cell in row.values()]
        reasons = dict.fromkeys(str(cell) for cell in cells if isinstance(cell, Undefined))
        columns = dict.fromkeys(column for row in self.rows for column in row)
        table = pa.table({c: [_cell(row.get(c)) for row in self.rows] for c in columns})
        name = slug(self.name)
        pq.write_table(table, folder / f"{name}.parquet")
        (folder / f"{name}.csv").write_bytes(as_csv(table.to_pylist()))
        described = {"title": self.title, "caption": self.caption, "in_terminal": self.in_terminal}
        described |= {"rows_on_page": self.rows_on_page, "length": len(self.rows)}
        return {"name": name, **described, "notes": [f"Undefined: {why}." for why in reasons]}


@dataclass
class Figure:
    name: str
    title: str
    draw: Callable[[Any], object]
    """Draws on the `matplotlib.figure.Figure` that it is given. Text is never read as TeX."""
    caption: str = ""
    size: tuple[float, float] = (6.3, 3.4)
    """In inches. The default spans a page of an ACL paper."""

    def save(self, folder: Path) -> dict[str, Any]:
        from .drawing import render

        render(self.draw, self.size, folder / slug(self.name))
        return {"name": slug(self.name), "title": self.title, "caption": self.caption}


@dataclass
class Findings:
    numbers: Mapping[str, float | Undefined] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    """Plain sentences for the top of the report."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the tables and figures, and return the rest. A reason stands in for a number."""
        folder.mkdir(parents=True, exist_ok=True)
        return {
            "numbers": {name: _stored(value) for name, value in self.numbers.items()},
            "tables": [table.save(folder) for table in self.tables if table.rows],
            "figures": [figure.save(folder) for figure in self.figures],
            "statements": self.statements,
        }


def _cell(value: Any) -> Any:
    return math.nan if isinstance(value, Undefined) else value


def _stored(value: float | Undefined) -> float | str:
    if isinstance(value, Undefined):
        return str(value)
    if not math.isfinite(value):
        return f"the metric gave {value}"
    return value if type(value) is int else float(value)
