"""Keeping a user's paths, and so their name, out of what they share."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .folders import cache_folder

_ABSOLUTE_FOLDERS = re.compile(
    r"""(?<![^\s(\[=,'"“])(?:[A-Za-z]:|~|\\)?[/\\]+(?:[^\s/\\:,'"]+[/\\]+)+(?=[^\s/\\])"""
)


def relative_to(path: Path, folder: Path) -> str:
    """The way from a folder to a path. Between two of Windows's drives there is none."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return path.resolve().as_posix()


class PathRemover:
    """Takes the folders off the paths in a text, and leaves the files' names."""

    def __init__(self, paths: Iterable[str | Path] = ()) -> None:
        """Where a path ends cannot be seen if it has spaces, so `paths` names the likely ones."""
        known = [*paths, cache_folder(), Path.cwd() / "file"]
        with suppress(RuntimeError):  # an account may have no home
            known.append(Path.home() / "file")
        folders = set()
        for path in known:
            names = re.split(r"[/\\]+", str(path))
            for depth in range(2, len(names)):
                folders.add(r"[/\\]+".join(map(re.escape, names[:depth])))
        longest_first = "|".join(sorted(folders, key=len, reverse=True))
        self._known = re.compile(rf"(?<!\w)(?:{longest_first})[/\\]+(?:[^\s/\\]+[/\\]+)*")

    def from_data(self, text: str) -> str:
        """For text that may quote the corpus, where a slash is seldom a path's."""
        if "/" not in text and "\\" not in text:
            return text
        return self._known.sub("", text)

    def from_message(self, text: str) -> str:
        return _ABSOLUTE_FOLDERS.sub("", self.from_data(text))
