"""A run's results in the terminal."""

from collections.abc import Iterator
from itertools import takewhile

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..runs.results import Run
from .cells import Sheet
from .document import Document, Extent
from .panels import Panel

_LAST = ("stages", "leaderboard", "sizes", "model-differences")
_WIDEST = 100
_WIDEST_TEXT = 30


def plain_console() -> Console:
    """A console that reads no markup in what it is given."""
    return Console(markup=False, highlight=False, emoji=False)


def show_run(run: Run) -> None:
    console, document = plain_console(), Document(run, Extent.TERMINAL)
    console.width = min(console.width, _WIDEST)
    for panel in document.panels:
        if panel.has_own_babble and panel not in document.smaller_panels:
            _show_babble(console, panel)
    sheets = [
        item
        for section in document.sections
        for item in section.items
        if isinstance(item, Sheet) and item.in_terminal and not section.folded
    ]
    for sheet in sorted(sheets, key=_place):
        show_sheet(console, sheet)
    for notice in document.notices:
        console.print(f"\n{notice}", style="yellow")
    console.print(f"\nResults: {run.folder}\nReport:  {run.folder / 'report.html'}", soft_wrap=True)


def _place(sheet: Sheet) -> int:
    """The tables that sum up come last, where the eye lands when the run ends."""
    kind = sheet.name.partition("_")[0]
    return _LAST.index(kind) if kind in _LAST else -1


def show_sheet(console: Console, sheet: Sheet) -> None:
    """Print a table, in several parts if it is too wide."""
    console.print(f"\n{sheet.title}", style="bold")
    for columns in _fitting(sheet, console.width):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for column in columns:
            if sheet.is_numeric(column):
                table.add_column(Text(column), justify="right", no_wrap=True)
            else:
                widest = None if column == columns[-1] else _WIDEST_TEXT
                table.add_column(Text(column), overflow="fold", max_width=widest)
        for row in sheet.written:
            cells = [Text(row[sheet.columns.index(column)]) for column in columns]
            table.add_row(*cells, style="bold" if cells[0].plain.endswith("*") else None)
        console.print(table)
    console.print(" ".join([sheet.caption, *sheet.notes]), style="dim")


def _fitting(sheet: Sheet, width: int) -> Iterator[list[str]]:
    """The columns in groups that fit, each led by the columns that name the rows."""
    names = [*takewhile(lambda column: not sheet.is_numeric(column), sheet.columns)]
    names = sheet.columns[: max(len(names), sheet.naming_columns)]
    cells = zip(sheet.columns, *sheet.written, strict=True)
    widths = {column[0]: 2 + min(_WIDEST_TEXT, max(map(cell_len, column))) for column in cells}
    group = list(names)
    for column in sheet.columns[len(names) :]:
        if group != names and sum(widths[each] for each in [*group, column]) - 2 > width:
            yield group
            group = list(names)
        group.append(column)
    yield group


def _show_babble(console: Console, panel: Panel) -> None:
    console.print(f"\nBabble: {panel.title}", style="bold")
    grid = Table.grid(padding=(0, 2), expand=True)
    grid.add_column(style="cyan", max_width=_WIDEST_TEXT, overflow="fold")
    grid.add_column(ratio=1, overflow="fold")
    for sample, sentences in panel.examples():
        shown = Text(" / ".join(sentences[:3]) or "(none)")
        shown.truncate(130, overflow="ellipsis")
        grid.add_row(Text(sample), shown)
    console.print(grid)
