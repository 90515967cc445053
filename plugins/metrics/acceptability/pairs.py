"""Reading minimal pairs in the formats of BLiMP and Zorro."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

import harness
from harness import HarnessError
from harness.helpers.files import format_suffix, why_stray
from harness.helpers.text import clean, count_words

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_FIELDS = ("sentence_good", "sentence_bad")
_FORMATS = (
    "Give JSON lines with sentence_good and sentence_bad (BLiMP), or text with each "
    "ungrammatical sentence on the line above its grammatical one (Zorro)."
)


class Pair(NamedTuple):
    paradigm: str
    good: str
    bad: str


def read_pairs(path: Path) -> list[Pair]:
    if not path.is_dir():
        return _read_file(path)
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and format_suffix(file) in (*_JSON_SUFFIXES, ".txt")
        and not why_stray(file.relative_to(path).as_posix())
    ]
    if not files:
        raise HarnessError(f"{path}: holds no .jsonl or .txt file of pairs. {_FORMATS}")
    pairs: list[Pair] = []
    sources: dict[str, Path] = {}
    for file in files:
        # Zorro has a folder for each vocabulary, with the same names in each.
        if (other := sources.setdefault(_name(file), file)) != file:
            raise HarnessError(f"{file}: {other} has the same name. Give a folder with only one.")
        pairs += _read_file(file)
    return pairs


def _read_file(path: Path) -> list[Pair]:
    with harness.open_text(path) as file:
        lines = [line.strip() for line in file]
    if not any(lines):
        raise HarnessError(f"{path}: no pairs. {_FORMATS}")
    suffix = format_suffix(path)
    if suffix in (".csv", ".tsv"):
        raise HarnessError(f"{path}: a table is not a format of pairs. {_FORMATS}")
    is_json = suffix in _JSON_SUFFIXES or any(line.startswith('{"') for line in lines)
    return list(_blimp(path, lines) if is_json else _zorro(path, lines))


def _blimp(path: Path, lines: list[str]) -> Iterator[Pair]:
    name = _name(path)
    for number, record in harness.json_records(lines, path, _FORMATS):
        good, bad = (_sentence(record.get(field), path, number, field) for field in _FIELDS)
        yield Pair(clean(str(record.get("UID") or "")) or name, good, bad)


def _zorro(path: Path, written: list[str]) -> Iterator[Pair]:
    name = _name(path)
    lines = [(number, line) for number, line in enumerate(written, 1) if line]
    for number, line in lines:
        if "\t" in line:
            raise HarnessError(f"{path}, line {number}: holds columns, not a sentence. {_FORMATS}")
    # Empty lines stand between pairs, or between all sentences.
    step = min((after - before for (before, _), (after, _) in pairwise(lines)), default=1)
    for (number, bad), (below, good) in zip_longest(lines[::2], lines[1::2], fillvalue=(0, "")):
        if below != number + step:
            raise HarnessError(f"{path}, line {number}: this sentence has no partner. {_FORMATS}")
        yield Pair(name, _sentence(good, path, below), _sentence(bad, path, number))


def _sentence(value: object, path: Path, line: int, field: str = "the line") -> str:
    sentence = clean(value) if isinstance(value, str) else ""
    if not count_words(sentence):
        fault = "is missing" if value is None else "holds no sentence"
        raise HarnessError(f"{path}, line {line}: {field} {fault}. {_FORMATS}")
    return sentence


def _name(path: Path) -> str:
    """Without the suffixes of its format and compression."""
    suffix = format_suffix(path)
    return path.name[: path.name.lower().rindex(suffix)] if suffix else path.name
