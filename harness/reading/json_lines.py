"""JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ..base.errors import HarnessError
from ..base.opening import File


def json_records(
    lines: Iterable[str], file: File, remedy: str = "Write one whole object a line."
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and its object. Any other line, unless it is empty, is an error."""
    for number, line in enumerate(lines, 1):
        # Files that were joined end to end keep their byte-order marks.
        if line := line.lstrip("\ufeff").strip():
            try:
                record = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise HarnessError(f"{file}, line {number}: not a JSON object. {remedy}")
            yield number, record
