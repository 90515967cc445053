"""Tables as CSV, in which a user's text stays text."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any


def as_csv(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> bytes:
    """At full precision. By default the columns are all that the rows have."""
    columns = columns or list(dict.fromkeys(column for row in rows for column in row))
    cells = ([row.get(column) for column in columns] for row in rows)
    return "".join(spreadsheet_lines([columns, *cells])).encode()


def spreadsheet_lines(rows: Iterable[Sequence[Any]], delimiter: str = ",") -> Iterator[str]:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    for row in rows:
        writer.writerow(map(_cell, row))
        yield text.getvalue()
        text.seek(0)
        text.truncate()


def never_a_formula(text: str) -> str:
    """With a `'` in front, if a spreadsheet would otherwise run it."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return never_a_formula(value)
    return None if isinstance(value, float) and math.isnan(value) else value
