"""Labels: shortening them, sorting them, and making file names of them."""

import os
import re
from pathlib import Path

from .files import digest


def slug(label: str) -> str:
    """A label as a file name. Labels that differ get names that differ, also in letter case."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", label):
        return label
    return f"{plain_name(label)}-{digest(label)[:6]}"


def plain_name(label: str, length: int = 32) -> str:
    """A label without folders, file suffixes or anything that a file name should not hold."""
    return re.sub(r"\W+", "-", re.sub(r"(\.[a-z]\w*)+\b", "", short(label).lower()))[:length].strip(
        "-"
    )


def short(label: str) -> str:
    """A label without the folders of the paths in it. One like `Brown/Adam` is left whole."""
    start_of_path = r"(?:(?<==)|^(?=[./~]|[^:]*\.\w+(?::|$)))"
    return re.sub(rf"{start_of_path}[^:=,]*/(?=[^/,])", "", label.replace(os.sep, "/"))


def by_number(name: Path | str) -> list[tuple[float, str]]:
    """A sort key that puts `step-9` before `step-10`."""
    parts = re.split(r"(\d+(?:\.\d+)?)", str(name).lower())
    return [(float(part), "") if place % 2 else (-1, part) for place, part in enumerate(parts)]
