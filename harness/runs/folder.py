"""Writing a run's folder. Nothing in it is lost: what is replaced moves to `superseded/`."""

import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..base.errors import HarnessError
from ..base.files import file_digest, read_json, read_versioned, write_json
from ..base.folders import MANIFEST
from ..base.labels import plain_name
from ..study.matrix import Matrix
from ..study.settings import RUN_FORMAT
from .entries import Entry
from .results import ENTRY

_LOCK = ".lock"
_INCOMING = ".incoming"


def default_folder(matrix: Matrix) -> Path:
    groups: list[Iterable[Any]] = [
        [source.corpus for source in matrix.sources],
        matrix.models,
        [parser for source in matrix.sources for parser in source.parsers],
    ]
    parts = ["+".join(dict.fromkeys(plain_name(e.label) for e in group))[:60] for group in groups]
    parts += [str(each) for each in (matrix.study.words, matrix.study.preset) if each]
    return Path("runs", "_".join(parts))


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    @contextmanager
    def locked(cls, path: Path) -> Iterator["RunFolder"]:
        manifest, lock = path / MANIFEST, FileLock(path / _LOCK, blocking=False)
        try:
            if not manifest.exists() and any(not f.name.startswith(".") for f in path.glob("*")):
                raise HarnessError(f"{path} holds other files. Give --out a new or empty folder.")
            lock.acquire()
        except Timeout:
            raise HarnessError(
                f"{path}: another run is writing here. Wait, or change --out."
            ) from None
        except OSError as error:
            raise HarnessError(f"{path}: {error.strerror}. Give --out another folder.") from None
        try:
            if not manifest.exists():
                write_json(manifest, {"format": RUN_FORMAT, "runs": []})
            read_versioned(manifest, RUN_FORMAT)
            yield cls(path)
        finally:
            lock.release()

    def publish(self, entries: Iterable[Entry], run: dict[str, Any]) -> None:
        by_path = {entry.path: entry for entry in entries}
        for entry in by_path.values():
            self.put(entry)
        manifest = read_versioned(self.path / MANIFEST, RUN_FORMAT)
        runs = [*(earlier for earlier in manifest["runs"] if earlier != run), run]
        write_json(self.path / MANIFEST, {"format": RUN_FORMAT, "runs": runs})

    def put_file(self, name: str, content: bytes) -> None:
        """Write a file at the top of the folder, and keep the one that it replaces."""
        target = self.path / name
        if target.is_file() and target.read_bytes() == content:
            return
        incoming = self._empty_incoming() / "file"
        incoming.write_bytes(content)
        self._swap(incoming, name)

    def put(self, entry: Entry) -> None:
        files = {name: sha for name, (_, sha) in entry.files.items()}
        record = {"format": RUN_FORMAT, "labels": entry.labels, **entry.record}
        record |= {"rows": entry.rows, "files": files}
        target = self.path / entry.path
        with suppress(OSError, ValueError):
            if read_json(target / ENTRY) == record and all(
                file_digest(target / name) == sha for name, sha in files.items()
            ):
                return
        incoming = self._empty_incoming() / "entry"
        for name, (source, _) in entry.files.items():
            (incoming / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, incoming / name)
        write_json(incoming / ENTRY, record)
        self._swap(incoming, entry.path)

    def _empty_incoming(self) -> Path:
        shutil.rmtree(self.path / _INCOMING, ignore_errors=True)
        (self.path / _INCOMING).mkdir()
        return self.path / _INCOMING

    def _swap(self, incoming: Path, name: str) -> None:
        target = self.path / name
        if target.exists():
            (self._superseded / name).parent.mkdir(parents=True, exist_ok=True)
            target.rename(self._superseded / name)
        target.parent.mkdir(parents=True, exist_ok=True)
        incoming.rename(target)
        incoming.parent.rmdir()

    @cached_property
    def _superseded(self) -> Path:
        parent = self.path / "superseded"
        folder = parent / f"{len(list(parent.glob('*'))) + 1}_{time.strftime('%Y-%m-%d_%H%M%S')}"
        folder.mkdir(parents=True)
        return folder
