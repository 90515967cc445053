"""The signs of formats that more than one reader must tell apart."""

import csv
import re
from itertools import takewhile
from typing import NamedTuple

_HEADER = re.compile(r"(?im)^[ \t]*@(UTF8\s*$|Begin\s*$|Participants:|ID:)")
MAIN_TIER = re.compile(r"^\*(\w+):[ \t]", re.MULTILINE)
_TIME = re.compile(r"\d+(?::\d+)*(?:[.,]\d+)?")
_LONGEST_ELAN_ROW = 100_000


def has_headers(head: str) -> bool:
    """Whether CHAT's headers are at the top, even below a title."""
    return bool(_HEADER.search(head if head.lstrip().startswith("@") else head[:500]))


def starts_with_tiers(head: str) -> bool:
    """Whether these are mostly a transcript's lines, which may have lost their headers."""
    lines = [line for line in head.split("\n") if line[:1].strip() and line[0] not in "%@"]
    return len(MAIN_TIER.findall(head)) > len(lines) / 2


def is_wiki_json(head: str) -> bool:
    """Whether the records are articles. Other tables have these keys too, but not this address."""
    return bool(
        re.match(r'\s*\{\s*"(id|revid|url|title|text)"\s*:', head)
        and re.search(r'"url"\s*:\s*"[^"]*(curid=|wikipedia\.org)|"revid"\s*:', head)
        and re.search(r'"text"\s*:', head)
    )


class ElanRow(NamedTuple):
    tier: str
    participant: str
    start: str
    text: str
    recording: str
    """The file that it comes from, in an export of several."""


def elan_separator(head: str) -> str:
    """What separates the cells, if these lines are ELAN's export. Otherwise the empty string."""
    lines = [line for line in head.split("\n", 60)[:60] if line.strip("\t;, ")][:20]
    for separator in "\t;,":
        are_rows = [bool(elan_row(line, separator)) for line in lines]
        if sum(are_rows) >= max(2, len(lines) / 2):
            # Titles may stand above the rows, but a row of columns' names makes it a table.
            above = lines[: are_rows.index(True)]
            if all(sum(map(bool, line.split(separator))) < 4 for line in above):
                return separator
    return ""


def elan_row(line: str, separator: str) -> ElanRow | None:
    """A tier, perhaps its participant, two times or more, the annotation, and perhaps its file."""
    if line.count(separator) < 3 or len(line) > _LONGEST_ELAN_ROW:
        return None
    if separator == "\t" and not line.startswith('"'):
        cells = line.split("\t")  # ELAN itself quotes nothing
    else:
        cells = next(csv.reader([line], delimiter=separator))
    tier, *rest = (cell.strip("\ufeff ") for cell in cells)
    participant = rest.pop(0) if rest and not _TIME.fullmatch(rest[0]) else ""
    times = list(takewhile(_TIME.fullmatch, rest))
    if len(times) < 2 or not re.match(r"%?[^\W\d]", tier):
        return None
    files = [cell for cell in rest if cell.lower().endswith(".eaf")]
    text = [cell for cell in rest[len(times) :] if cell and cell not in files]
    if separator == "\t" and len(text) > 1:
        return None
    return ElanRow(tier, participant, times[0], f"{separator} ".join(text), "".join(files[-1:]))
