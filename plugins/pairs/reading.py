"""Finding a folder's files of pairs, and each file's format."""

import logging
from collections.abc import Iterable
from pathlib import Path

import harness
from harness import HarnessError
from harness.helpers.files import format_suffix, why_stray

from ..corpora.readers import workbooks
from . import headerless, tables
from .records import FORMATS, Layout, NoColumns, Pair, name_of

_JSON = (".jsonl", ".ndjson", ".json")
_DELIMITED = (".csv", ".tsv")
_SUFFIXES = (*_JSON, ".txt", *_DELIMITED, ".parquet", *workbooks.SUFFIXES)


def read_pairs(path: Path, layout: Layout | None = None) -> list[Pair]:
    layout = layout or Layout()
    return _read_folder(path, layout) if path.is_dir() else _read_file(path, layout)


def _read_folder(folder: Path, layout: Layout) -> list[Pair]:
    pairs: list[Pair] = []
    sources: dict[str, Path] = {}
    others: dict[Path, NoColumns] = {}
    for file in _files_in(folder):
        try:
            pairs += _read_file(file, layout)
        except NoColumns as fault:  # benchmarks come with tables of their results
            others[file] = fault
            continue
        # Zorro has a folder for each vocabulary, and CLAMS and MultiBLiMP one for each language.
        if (other := sources.setdefault(name_of(file), file)) != file:
            raise HarnessError(f"{file}: {other} has the same name. Give a folder with only one.")
    if not pairs:
        nothing = HarnessError(f"{folder}: holds no file of pairs. {FORMATS}")
        raise next(iter(others.values()), nothing)
    for file in others:
        logging.getLogger("harness").warning(f"{file}: left out, since it has no columns of pairs.")
    return pairs


def _files_in(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and format_suffix(file) in _SUFFIXES
        and not why_stray(file.relative_to(folder).as_posix())
    ]


def _read_file(path: Path, layout: Layout) -> list[Pair]:
    if pairs := list(_pairs_in(path, layout)):
        return pairs
    raise HarnessError(f"{path}: no pairs. {FORMATS}")


def _pairs_in(path: Path, layout: Layout) -> Iterable[Pair]:
    suffix = format_suffix(path)
    if suffix in workbooks.SUFFIXES:
        return tables.workbook_pairs(path, layout)
    if suffix == ".parquet":
        return tables.parquet_pairs(path, layout)
    with harness.open_text(path) as file:
        lines = list(file)
    if not any(map(str.strip, lines)):
        return []
    if suffix in _JSON or any(line.lstrip().startswith('{"') for line in lines):
        return tables.json_pairs(path, lines, layout)
    if header := tables.header_in(lines, layout):
        return tables.delimited_pairs(path, lines, header, layout)
    if headerless.are_labelled(lines):
        return headerless.labelled_pairs(path, lines)
    if layout.good or (suffix in _DELIMITED and not layout.first):
        raise tables.no_columns(path, layout)
    if suffix in _DELIMITED or any("\t" in line.strip() for line in lines):
        return headerless.pairs_side_by_side(path, lines, layout)
    return headerless.pairs_line_by_line(path, lines, layout)
