"""The rows of the text that ELAN exports, which the reader of tables must tell from its own."""

import csv
import re
from itertools import takewhile
from typing import NamedTuple

_TIME = re.compile(r"\d+(?::\d+)*(?:[.,]\d+)?")
_LONGEST_ELAN_ROW = 100_000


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
    recording = files[-1] if files else ""
    return ElanRow(tier, participant, times[0], f"{separator} ".join(text), recording)
