"""What a plugin's results depend on: its code, its libraries, its options and their files."""

import uuid
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Self

from ..base.errors import HarnessError
from ..base.files import digest
from ..base.folders import content_digest, users_files
from ..plugin.component import Component
from ..plugin.sources import class_sources, distrust_bytecode

Stamp = list[tuple[str, int, int, int]]


@cache
def library_version(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:
        return "not installed"


@dataclass(frozen=True)
class Watched:
    """A file or folder as it was when a key was made from it."""

    path: Path
    stamp: Stamp
    digest: str

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, _stamp(path), content_digest(path))

    def before_use(self) -> Stamp:
        """Make sure that it still has that content, and return what `after_use` needs."""
        stamp = _stamp(self.path)
        if stamp != self.stamp and (not stamp or content_digest(self.path) != self.digest):
            raise self._edited()
        return stamp

    def after_use(self, before: Stamp) -> None:
        """Its times show even an edit that has been undone."""
        if _stamp(self.path) != before:
            raise self._edited()

    def _edited(self) -> HarnessError:
        return HarnessError(f"{self.path} was edited during the run. Run the command again.")


class Fingerprints:
    """Hashes each file once. It lives for one run, since files change between runs."""

    def __init__(self) -> None:
        self.watched = cache(Watched.read)
        self._sources = cache(self._class_sources)
        self._code = cache(self._class_code)

    def of(self, plugin: Component, leaving_out: frozenset[str] = frozenset()) -> dict[str, Any]:
        options = plugin.with_paths_as(self._name_and_content)
        return {
            "class": type(plugin).__qualname__,
            "code": self._code(type(plugin)),
            "libraries": {name: library_version(name) for name in plugin.libraries},
            "options": {name: options[name] for name in options if name not in leaving_out},
        }

    def digest(self, plugin: Component) -> str:
        return digest(self.of(plugin))

    def files_of(self, plugin: Component) -> list[Watched]:
        """Its code, and the files that its options name."""
        return [*(self._sources(type(plugin)) or ()), *map(self.watched, plugin.paths())]

    def _name_and_content(self, path: Path) -> list[str]:
        """A file's name may tell a reader how to read it, but its folder may move."""
        return [path.name, self.watched(path).digest]

    def _class_code(self, cls: type[Component]) -> str:
        sources = self._sources(cls)
        if sources is None:  # an edit could not be seen, so nothing may be reused
            return uuid.uuid4().hex
        return digest(sorted(source.digest for source in sources))

    def _class_sources(self, cls: type[Component]) -> list[Watched] | None:
        files = class_sources(cls)
        if files is None:
            return None
        sources = [self.watched(file) for file in files]
        distrust_bytecode(files)
        return sources


def _stamp(path: Path) -> Stamp:
    """Each file's size and times. Empty if the path is gone."""
    try:
        files = users_files(path) if path.is_dir() else [path]
        statuses = [(file.name, file.stat()) for file in files]
    except FileNotFoundError:
        return []
    return [(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in statuses]
