"""Cutting a table into blocks that each fit a printed page. Widths are in characters."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rich.cells import cell_len

from .cells import Sheet
from .columns import column_groups

PAGE_WIDTH = 106
"""What a line of 17 cm holds at 9 points."""
_PAGE_LINES = 36
_GAP = 2
_NARROWEST_TEXT = 24
_NARROWEST_HEADING = 8
_LINES_OF_A_HEADING = 3
_FILLED = 0.85  # of a line of wrapped text


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    is_numeric: bool
    limit: int = _NARROWEST_TEXT
    """Longer text wraps. Numbers never do."""

    @property
    def wraps(self) -> bool:
        return not self.is_numeric and self._longest_cell > self.limit

    @property
    def width(self) -> int:
        """A heading wraps too, between its words, rather than widen its column."""
        cells = self.limit if self.wraps else self._longest_cell
        whole = cell_len(self.heading)
        longest_word = max(map(cell_len, self.heading.split()), default=0)
        wrapped = max(longest_word, math.ceil(whole / _FILLED / _LINES_OF_A_HEADING))
        heading = min(whole, max(wrapped, _NARROWEST_HEADING), self.limit)
        return max(cells, heading, 1)

    def lines(self, row: int) -> int:
        length = cell_len(self.cells[row])
        return math.ceil(length / _FILLED / self.limit) if self.wraps and length > self.limit else 1

    @property
    def _longest_cell(self) -> int:
        return max(map(cell_len, self.cells))


@dataclass(frozen=True)
class Block:
    """Some of a table's columns and rows."""

    columns: list[Column]
    rows: range

    @property
    def width(self) -> int:
        return _width(self.columns)


def blocks_of(sheet: Sheet, written: list[list[str]]) -> Iterator[Block]:
    """`written` is the rows to print. Every block begins with the columns that name them."""
    columns = [
        Column(heading, [row[number] for row in written], sheet.is_numeric(heading))
        for number, heading in enumerate(sheet.columns)
    ]
    widths = {column.heading: column.width for column in columns}
    for group in column_groups(sheet, widths, PAGE_WIDTH, 0.6 * PAGE_WIDTH):
        widened = _widened([column for column in columns if column.heading in group])
        for rows in _pages(widened):
            yield Block(widened, rows)


def _width(columns: list[Column]) -> int:
    return sum(column.width + _GAP for column in columns) - _GAP


def _widened(columns: list[Column]) -> list[Column]:
    """Text takes the room that is left."""
    for limit in range(PAGE_WIDTH, _NARROWEST_TEXT, -2):
        wider = [replace(column, limit=limit) for column in columns]
        if _width(wider) <= PAGE_WIDTH:
            return wider
    return columns


def _pages(columns: list[Column]) -> Iterator[range]:
    count = len(columns[0].cells)
    start = filled = 0
    for row in range(count):
        lines = max(column.lines(row) for column in columns)
        if filled and filled + lines > _PAGE_LINES:
            yield range(start, row)
            start, filled = row, 0
        filled += lines
    yield range(start, count)
