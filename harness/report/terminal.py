"""A run's results in the terminal."""

import math

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..runs.results import Run
from .cells import Sheet
from .columns import column_groups, column_widths, group_width
from .document import Document, Extent
from .panels import Panel
from .sections import Section

_LAST = ("stages", "reared", "sizes", "model-differences")
_WIDEST = 100
_WIDEST_TEXT = 30
_WRAPPED_ANSWER = 13


def plain_console() -> Console:
    """A console that reads no markup in what it is given."""
    return Console(markup=False, highlight=False, emoji=False)


def show_run(run: Run) -> None:
    console, document = plain_console(), Document(run, Extent.TERMINAL)
    console.width = min(console.width, _WIDEST)
    for panel in document.panels:
        if panel.has_own_babble and panel not in document.folded_panels:
            _show_babble(console, panel)
    sheets = [
        item
        for section in document.sections
        if not (section.folded or section.is_first)
        for item in section.items
        if isinstance(item, Sheet) and item.in_terminal
    ]
    for sheet in sorted(sheets, key=_place):
        show_sheet(console, sheet)
    for notice in document.notices:
        console.print(f"\n{notice}", style="yellow")
    _show_answers(console, document)
    console.print(f"\nResults: {run.folder}\nReport:  {run.folder / 'report.html'}", soft_wrap=True)


def _show_answers(console: Console, document: Document) -> None:
    """The page's first screen: the sentences, and then the table."""
    console.print("\nWhat was found", style="bold")
    _show_terms(console, document.first_terms, document.first_legends)
    for section in document.first_sections:
        if len(document.first_sections) > 1:
            console.print(f"\n{section.title}", style="bold")
        _show_terms(console, section.terms, [])
        _show_sentences(console, section)
        for item in section.items:
            if isinstance(item, Sheet):
                show_sheet(console, item, _answer_widths(console, item) if section.summary else {})


def _answer_widths(console: Console, sheet: Sheet) -> dict[str, int]:
    """The answers are all text, which rich would squeeze until its words broke."""
    widths = column_widths(sheet, _WIDEST_TEXT, wraps_headings=True)
    if group_width(sheet.columns, widths) > console.width:
        for column in sheet.columns[1:]:
            longest_word = max(map(len, column.split()))
            widths[column] = min(widths[column], max(longest_word, _WRAPPED_ANSWER))
    return widths


def _show_terms(console: Console, terms: dict[str, str], legends: list[str]) -> None:
    if terms:
        said = (f"{term}: {meaning.rstrip('.')}." for term, meaning in terms.items())
        console.print(" ".join([*said, *legends]), style="dim")


def _show_sentences(console: Console, section: Section) -> None:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for sentence in section.statements:
        is_verdict = section.summary and sentence in section.summary.verdicts
        grid.add_row("-", Text(sentence, style="bold" if is_verdict else ""))
    console.print()
    console.print(grid)


def _place(sheet: Sheet) -> int:
    """The tables that sum up come last, where the eye lands when the run ends."""
    kind = sheet.name.partition("_")[0]
    return _LAST.index(kind) if kind in _LAST else -1


def show_sheet(console: Console, sheet: Sheet, fixed: dict[str, int] | None = None) -> None:
    """Print a table, in several parts if it is too wide. `fixed` gives every column's width."""
    console.print(f"\n{sheet.title}", style="bold")
    if sheet.caption:
        console.print(sheet.caption, style="dim")
    widths = fixed or column_widths(sheet, _WIDEST_TEXT, wraps_headings=False)
    for columns in column_groups(sheet, widths, console.width, 0 if fixed else math.inf):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for column in columns:
            if fixed:
                table.add_column(Text(column), overflow="fold", width=fixed[column])
            elif sheet.is_numeric(column):
                table.add_column(Text(column), justify="right", no_wrap=True)
            else:
                widest = None if column == columns[-1] else _WIDEST_TEXT
                table.add_column(Text(column), overflow="fold", max_width=widest)
        for row in sheet.written:
            cells = [Text(row[sheet.columns.index(column)]) for column in columns]
            table.add_row(*cells, style="bold" if cells[0].plain.endswith("*") else None)
        console.print(table)
    if notes := " ".join([*sheet.notes, sheet.cut_note]).strip():
        console.print(notes, style="dim")


def _show_babble(console: Console, panel: Panel) -> None:
    console.print(f"\nBabble: {panel.title}", style="bold")
    grid = Table.grid(padding=(0, 2), expand=True)
    grid.add_column(style="cyan", max_width=_WIDEST_TEXT, overflow="fold")
    grid.add_column(ratio=1, overflow="fold")
    for sample, sentences in panel.examples():
        shown = Text(" / ".join(sentences[:3]))
        shown.truncate(130, overflow="ellipsis")
        grid.add_row(Text(sample), shown)
    console.print(grid)
