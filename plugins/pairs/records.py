"""A minimal pair, and what the readers of pairs share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from harness import HarnessError
from harness.helpers.files import format_suffix
from harness.helpers.text import clean, count_words

FORMATS = (
    "Give a table or JSON lines with columns such as sentence_good and sentence_bad (BLiMP, "
    "MultiBLiMP), lines that start with True or False (CLAMS), or a sentence on each line (Zorro)."
)


class Pair(NamedTuple):
    paradigm: str
    good: str
    bad: str


@dataclass(frozen=True)
class Layout:
    """What the user has said of the files."""

    good: str | None = None
    bad: str | None = None
    paradigm: str | None = None
    first: Literal["good", "bad"] | None = None


class NoColumns(HarnessError):
    """A table that holds something other than pairs, or has its own names for the columns."""


def sentence_in(value: object, path: Path, line: int, field: str = "the line") -> str:
    sentence = clean(value) if isinstance(value, str) else ""
    if not count_words(sentence):
        fault = "is missing" if value is None else "holds no sentence"
        raise HarnessError(f"{path}, line {line}: {field} {fault}. Give every pair both sentences.")
    return sentence


def name_of(path: Path) -> str:
    """Without the suffixes of its format and compression."""
    suffix = format_suffix(path)
    return path.name[: path.name.lower().rindex(suffix)] if suffix else path.name
