"""Labels: shortening them, sorting them, and making file names of them."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from .files import digest

OPTION_START = r"[A-Za-z_][\w-]*\s*="
"""A pattern for the `key=` of `NAME:key=value`."""
# A path is an option's value, or stands first. There, one like `Brown/Adam` is taken for a name.
_START_OF_PATH = r"(?:(?<==)|^(?=[./~]|[A-Za-z]:/|[^:]*\.\w+(?::|$)))"
# A comma or colon may be part of a folder's name, unless another option follows it.
_FOLDERS = re.compile(rf"{_START_OF_PATH}(?:(?![,:]\s*{OPTION_START}).)*/(?=[^/,:])")
# The slashes in a Grew request, which a label may cut short, enclose regular expressions.
_REQUEST = re.compile(r"(\bpattern\s*\{.*[}…])")
# Windows takes these for devices, in any folder and before any suffix.
_DEVICE = re.compile(r"aux|con|nul|prn|(?:com|lpt)\d")
_CHILD = re.compile(r"(?<=[:,]child=)[^,]+")


def slug(label: str) -> str:
    """A label as a file name. Labels that differ get names that differ, also in letter case."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", label) and not _DEVICE.fullmatch(label):
        return label
    return f"{plain_name(label)}-{digest(label)[:6]}"


def plain_name(label: str, length: int = 32) -> str:
    """A label without folders, file suffixes or anything that a file name should not hold."""
    without_suffixes = re.sub(r"(\.[a-z]\w*)+\b", "", _without_paths(label).lower())
    return re.sub(r"\W+", "-", without_suffixes)[:length].strip("-")


def short(label: str) -> str:
    """A label without the folders of the paths in it, and without the value of `child=`."""
    return _CHILD.sub("…", _without_paths(label))


def public_labels(labels: Iterable[str]) -> dict[str, str]:
    """For each label, one that holds no path and is still unlike the others."""
    shortened = {label: short(label) for label in labels}
    namesakes = Counter(shortened.values())
    seen: Counter[str] = Counter()
    public = {}
    for label, name in shortened.items():
        seen[name] += 1
        public[label] = f"{name} ({seen[name]})" if namesakes[name] > 1 else name
    return public


def by_number(name: Path | str) -> list[tuple[float, str]]:
    """A sort key that puts `step-9` before `step-10`."""
    parts = re.split(r"(\d+(?:\.\d+)?)", str(name).lower())
    # Every second part is a number.
    return [(float(part), "") if place % 2 else (-1, part) for place, part in enumerate(parts)]


def _without_paths(label: str) -> str:
    before, *request_and_after = _REQUEST.split(label, maxsplit=1)
    if not request_and_after:
        return _without_folders(label)
    request, after = request_and_after
    return _without_folders(before) + request + _without_folders(after)


def _without_folders(label: str) -> str:
    with_slashes = label.replace("\\", "/") if _has_windows_path(label) else label
    shortened = _FOLDERS.sub("", with_slashes)
    return label if shortened == with_slashes else shortened


def _has_windows_path(label: str) -> bool:
    return re.search(r"(?:^|=)(?:[A-Za-z]:\\|\\\\|[\w.~ -]+\\.)", label) is not None
