"""What a metric returns: numbers, tables, figures, plain statements and rows for items."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..base.errors import Undefined
from ..base.files import read_json, write_json
from ..base.labels import slug
from ..base.records import from_json
from ..base.spreadsheets import as_csv
from .drawing import render
from .items import Items, SavedItems
from .results import Result

if TYPE_CHECKING:
    from ..catenae.neighbours import Neighbours
    from ..catenae.space import Targets

Numbers = Mapping[str, float | Undefined]

SHOWN = "shown"
"""The folder, within a step's output, of the tables and figures."""
SPACE = "space-targets"
NEIGHBOURS = "neighbours.parquet"
FINDINGS = "findings.json"


@dataclass(frozen=True, kw_only=True)
class SavedFigure:
    name: str
    title: str
    caption: str
    sample: str = ""
    """In a run's folder, the sample that it is of, if it is of one."""

    @property
    def stem(self) -> str:
        """Its files' path without their suffixes."""
        return f"{self.sample}/{self.name}" if self.sample else self.name


@dataclass(frozen=True, kw_only=True)
class SavedTable(SavedFigure):
    in_terminal: bool
    rows_on_page: int
    length: int
    notes: list[str]
    quotes_text: bool = True


@dataclass(frozen=True)
class SavedFindings:
    """Findings whose tables and figures are files."""

    numbers: dict[str, Result] = field(default_factory=dict)
    tables: list[SavedTable] = field(default_factory=list)
    figures: list[SavedFigure] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    items: SavedItems | None = None

    @classmethod
    def load(cls, folder: Path) -> Self:
        return from_json(cls, read_json(folder / FINDINGS))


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
    quotes_text: bool = True
    """False if it holds no word of the corpus or the babble, and so may be in a shared export."""

    def save(self, folder: Path) -> SavedTable:
        import pyarrow as pa
        import pyarrow.parquet as pq

        cells = [cell for row in self.rows for cell in row.values()]
        reasons = dict.fromkeys(str(cell) for cell in cells if isinstance(cell, Undefined))
        columns = dict.fromkeys(column for row in self.rows for column in row)
        table = pa.table({each: [_cell(row.get(each)) for row in self.rows] for each in columns})
        name = slug(self.name)
        pq.write_table(table, folder / f"{name}.parquet")
        (folder / f"{name}.csv").write_bytes(as_csv(table.to_pylist()))
        return SavedTable(
            name=name,
            title=self.title,
            caption=self.caption,
            in_terminal=self.in_terminal,
            rows_on_page=self.rows_on_page,
            length=len(self.rows),
            notes=[f"Undefined: {why}." for why in reasons],
            quotes_text=self.quotes_text,
        )


@dataclass
class Figure:
    name: str
    title: str
    draw: Callable[[Any], object]
    """Draws on the `matplotlib.figure.Figure` that it is given. Text is never read as TeX."""
    caption: str = ""
    size: tuple[float, float] = (6.3, 3.4)
    """In inches. The default spans a page of an ACL paper."""

    def save(self, folder: Path) -> SavedFigure:
        render(self.draw, self.size, folder / slug(self.name))
        return SavedFigure(name=slug(self.name), title=self.title, caption=self.caption)


@dataclass
class Findings:
    numbers: Numbers = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    """Plain sentences, which head the metric's section of the report."""
    space: "Targets | None" = None
    """From `prepare`: the targets of the metric's spaces, for `run.sample(...).space` to use."""
    neighbours: "Neighbours | None" = None
    """Those in the sample's space, which `run.sample(...).neighbours` gives back."""
    items: Items | None = None
    """Columns with a row for each item, for `Run.items`. They reach no page and no export.

    The column `item` holds a name that only this item has, and that it has in every sample.
    """

    def save(self, folder: Path) -> None:
        """`SavedFindings.load` reads them back."""
        shown = folder / SHOWN
        shown.mkdir(parents=True, exist_ok=True)
        if self.space:
            self.space.save(shown / SPACE)
        if self.neighbours:
            self.neighbours.save(shown / NEIGHBOURS)
        saved = SavedFindings(
            {name: Result.of(value) for name, value in self.numbers.items()},
            [table.save(shown) for table in self.tables if table.rows],
            [figure.save(shown) for figure in self.figures],
            list(self.statements),
            None if self.items is None else SavedItems.save(self.items, folder),
        )
        write_json(folder / FINDINGS, asdict(saved))


def _cell(value: Any) -> Any:
    return math.nan if isinstance(value, Undefined) else value
