"""Pairs in named columns: BLiMP, MultiBLiMP and users' own tables."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import harness
from harness import HarnessError
from harness.helpers.text import clean

from ..corpora.readers import rows, workbooks
from .records import FORMATS, Layout, NoColumns, Pair, name_of, sentence_in

_COLUMNS = (
    ("sentence_good", "sentence_bad"),  # BLiMP
    ("sen", "wrong_sen"),  # MultiBLiMP
    ("good_sentence", "bad_sentence"),
    ("good", "bad"),
    ("grammatical", "ungrammatical"),
    ("acceptable", "unacceptable"),
)
_PARADIGMS = ("paradigm", "phenomenon", "uid")


def header_in(lines: list[str], layout: Layout) -> rows.Header | None:
    header = rows.find_header(lines, lambda name: name in _names(layout))
    return header if header and _columns_among(header.names, layout) else None


def delimited_pairs(
    path: Path, lines: list[str], header: rows.Header, layout: Layout
) -> Iterator[Pair]:
    _require_distinct(path, header, layout)
    return _pairs(path, rows.delimited_rows(lines, header, path), layout)


def json_pairs(path: Path, lines: list[str], layout: Layout) -> Iterator[Pair]:
    records = (
        (number, {rows.plain_name(key): value for key, value in record.items()})
        for number, record in harness.json_records(lines, path, FORMATS)
    )
    return _pairs(path, records, layout, paradigms=("uid",))


def parquet_pairs(path: Path, layout: Layout) -> Iterator[Pair]:
    records = list(rows.parquet_rows(path, lambda name: True))
    if records and not _columns_among(records[0][1], layout):
        raise no_columns(path, layout)
    return _pairs(path, records, layout)


def workbook_pairs(path: Path, layout: Layout) -> list[Pair]:
    """Of several sheets with pairs, each is a paradigm unless a column says otherwise."""
    sheets = {}
    for name, cells in workbooks.sheets(path):
        header = rows.sheet_header(cells, lambda column: column in _names(layout))
        if header and _columns_among(header.names, layout):
            _require_distinct(path, header, layout)
            sheets[name] = rows.sheet_rows(cells, header)
    if not sheets:
        raise no_columns(path, layout)
    pairs: list[Pair] = []
    for name, records in sheets.items():
        pairs += _pairs(path, records, layout, name=name if len(sheets) > 1 else "")
    return pairs


def no_columns(path: Path, layout: Layout) -> NoColumns:
    good, bad = _candidates(layout)[0]
    return NoColumns(
        f"{path}: no columns named {good} and {bad}. Name yours with good=NAME,bad=NAME or, for "
        "two columns of text with no header, say which comes first with first=good or first=bad."
    )


def _pairs(
    path: Path,
    records: Iterable[rows.Row],
    layout: Layout,
    name: str = "",
    paradigms: tuple[str, ...] = _PARADIGMS,
) -> Iterator[Pair]:
    name, columns = name or name_of(path), None
    if layout.paradigm:
        paradigms = (rows.plain_name(layout.paradigm),)
    for line, record in records:
        if record and all(isinstance(cell, str) and not cell.strip() for cell in record.values()):
            continue
        columns = columns or _columns_among(record, layout) or _candidates(layout)[0]
        good, bad = (sentence_in(record.get(column), path, line, column) for column in columns)
        column = next((each for each in paradigms if each in record), None)
        if layout.paradigm and not column:
            raise HarnessError(
                f"{path}, line {line}: no column named {layout.paradigm}. "
                f"Give paradigm= one of {', '.join(record)}."
            )
        paradigm = record[column] if column else None
        yield Pair(clean("" if paradigm is None else str(paradigm)) or name, good, bad)


def _require_distinct(path: Path, header: rows.Header, layout: Layout) -> None:
    for column in _columns_among(header.names, layout) or ():
        if header.names.count(column) > 1:
            raise HarnessError(f"{path}: two columns are named {column}. Rename one.")


def _candidates(layout: Layout) -> tuple[tuple[str, str], ...]:
    if layout.good and layout.bad:
        return ((rows.plain_name(layout.good), rows.plain_name(layout.bad)),)
    return _COLUMNS


def _names(layout: Layout) -> set[str]:
    return {name for both in _candidates(layout) for name in both}


def _columns_among(names: Collection[str], layout: Layout) -> tuple[str, str] | None:
    for good, bad in _candidates(layout):
        if good in names and bad in names:
            return good, bad
    return None
