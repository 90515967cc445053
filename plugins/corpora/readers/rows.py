"""The rows of a table, whichever way it is stored."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import harness
from harness.helpers.text import clean

Row = tuple[int, dict[str, Any]]
"""Its line or number, and its cells by the columns' plain names."""

PARQUET_START = "PAR1"
_LINES_ABOVE_HEADER = 20

_DELIMITERS = "\t,;|"
_ROW_OF_NAMES = re.compile(r'"?\w*"?(?:([,;])"?[^\W\d]\w*"?)+', re.ASCII)
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_OPENS_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+(?:\t|$)')
_MOST_LINES_IN_A_CELL = 200
_LONGEST_CELL = 1 << 24


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


@lru_cache(1024)
def plain_name(column: str) -> str:
    """`Speaker Role` as `speaker_role`."""
    return re.sub(r"[\s.-]+", "_", clean(column).lstrip("# ").casefold())


def find_header(lines: list[str], wanted: Callable[[str], bool]) -> Header | None:
    """The first line that names a wanted column, and how its cells are separated."""
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER], 1):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = [plain_name(cell) for cell in _split(line, delimiter)]
            if any(map(wanted, names)):
                # With one column there is no delimiter, and a comma is part of the text.
                return Header(number, delimiter if len(names) > 1 else "\t", names)
    return None


def have_columns(lines: list[str]) -> bool:
    """Whether these lines are surely a table's, whatever its columns are called."""
    if len(lines) < 3:
        return False
    if names := _ROW_OF_NAMES.fullmatch(lines[0].strip()):
        delimiter = names[1]
        return all(line.count(delimiter) >= lines[0].count(delimiter) for line in lines)
    widths = {line.strip().count("\t") for line in lines}
    return len(widths) == 1 and widths != {0} and all(" " in line for line in lines[1:])


def numbered_columns(line: str) -> Header:
    """For a table with no header."""
    delimiter = next((each for each in _DELIMITERS if each in line), "\t")
    return Header(0, delimiter, _numbers(_split(line, delimiter)))


def delimited_rows(lines: Iterable[str], header: Header, file: harness.File) -> Iterator[Row]:
    body, width = islice(lines, header.line, None), len(header.names)
    rows = _tab_rows(body, width) if header.delimiter == "\t" else _csv_rows(body, header, file)
    for offset, cells in rows:
        number = header.line + offset
        if len(cells) > width and any(cell.strip() for cell in cells[width:]):
            raise harness.HarnessError(
                f"{file}, line {number}: {len(cells)} cells, but {width} columns. "
                f"Put quotes around a cell that holds {header.delimiter!r}."
            )
        if _holds_data(cells, header):
            yield number, dict(zip(header.names, chain(cells, [""] * width), strict=False))


def sheet_header(cells: list[list[str]], wanted: Callable[[str], bool] | None) -> Header | None:
    """A sheet's first row that names a wanted column. If none is wanted, columns are numbered."""
    if not wanted:
        return Header(0, "", _numbers(cells[0]))
    for number, row in enumerate(cells[:_LINES_ABOVE_HEADER], 1):
        names = [plain_name(cell) for cell in row]
        if any(map(wanted, names)):
            return Header(number, "", names)
    return None


def sheet_rows(cells: list[list[str]], header: Header) -> Iterator[Row]:
    for number, row in enumerate(cells[header.line :], header.line + 1):
        if _holds_data(row, header):
            yield number, dict(zip(header.names, row, strict=True))


def json_rows(lines: Iterable[str], file: harness.File) -> Iterator[Row]:
    for number, record in harness.json_records(lines, file):
        yield number, {plain_name(key): value for key, value in record.items()}


def parquet_rows(file: harness.File, wanted: Callable[[str], bool]) -> Iterator[Row]:
    """The rows, with None in the columns that are not wanted."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with file.open("rb") as stream:
            table = pq.ParquetFile(stream)
            names = {name: plain_name(name) for name in table.schema_arrow.names}
            columns = [name for name, plain in names.items() if wanted(plain)]
            batches = table.iter_batches(1024, columns=columns or None)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            for number, row in enumerate(rows, 1):
                yield number, {plain: row.get(name) for name, plain in names.items()}
    except (pa.ArrowException, OSError, UnicodeError):
        raise harness.HarnessError(
            f"{file}: not a whole Parquet file. Copy it again, and unpack it if it is compressed."
        ) from None


def _numbers(cells: list[str]) -> list[str]:
    return [str(number) for number in range(1, len(cells) + 1)]


def _holds_data(cells: list[str], header: Header) -> bool:
    """Tables that were joined end to end repeat their header."""
    return any(cells) and not all(map(_is_named, cells, header.names))


def _is_named(cell: str, name: str) -> bool:
    """The lengths spare most cells the slower test."""
    return len(cell) < len(name) + 4 and plain_name(cell) == name


def _split(line: str, delimiter: str) -> list[str]:
    line = line[:10_000].strip("\n").replace("\0", "")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _csv_rows(
    lines: Iterable[str], header: Header, file: harness.File
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    # Strict, or a quote that is never closed would swallow the rows below it.
    trimmed = (line.rstrip(" \t\n") + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise harness.HarnessError(
            f"{file}, line {header.line + start}: a quote is out of place. "
            "Quote the whole cell, and double each quote inside it."
        ) from None


def _tab_rows(lines: Iterable[str], width: int) -> Iterator[tuple[int, list[str]]]:
    """Some programs quote cells and some never do, so a quote counts only around a whole cell."""
    source = enumerate(lines, 1)
    ahead: deque[tuple[int, str]] = deque()
    while row := ahead.popleft() if ahead else next(source, None):
        number, line = row
        cells = line.rstrip("\n").split("\t")
        if '"' in line:
            cells = [_unquoted(cell) for cell in cells]
            if _OPENS_CELL.search(line):
                ahead.extend(islice(source, _MOST_LINES_IN_A_CELL - len(ahead)))
                if spread := _spread_row([line, *(text for _, text in ahead)], width):
                    cells, more_lines = spread
                    for _ in range(more_lines):
                        ahead.popleft()
        yield number, cells


def _spread_row(lines: list[str], width: int) -> tuple[list[str], int] | None:
    """The cells of a row with tabs or line ends in quotes, and how many more lines it takes."""
    reader = csv.reader(lines, delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    taken = lines[: reader.line_num]
    each_is_a_row = width > 1 and all(line.count("\t") == width - 1 for line in taken)
    if each_is_a_row or len(cells) != width:
        return None
    return cells, len(taken) - 1


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell
