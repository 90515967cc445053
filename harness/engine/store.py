"""The cache: one folder for each step, named by its key."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from ..base.errors import HarnessError
from ..base.files import DIGEST_LENGTH, folder_digests, read_json, write_json
from ..base.folders import cache_folder
from .steps import Artifact

_KEY = re.compile(f"[0-9a-f]{{{DIGEST_LENGTH}}}")
_RECORD = "step.json"


@dataclass(frozen=True)
class Entry:
    folder: Path
    kind: str
    size: int
    last_used: float


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def default(cls) -> Self:
        return cls(cache_folder())

    def get(self, key: str) -> Artifact | None:
        """A step's output, if it is there and whole."""
        entry = self.root / "steps" / key
        try:
            files = read_json(entry / _RECORD)["files"]
            if files != folder_digests(entry / "output"):
                return None
        except (OSError, ValueError, KeyError, TypeError):
            return None
        with suppress(PermissionError):  # another user's entry in a shared cache
            os.utime(entry)
        return Artifact(entry / "output", files)

    def workspace(self, key: str) -> Path:
        """Where a step works. What an interrupted attempt left is still there."""
        return self.root / "work" / key

    def lock(self, key: str) -> FileLock:
        return FileLock(self.root / "locks" / f"{key}.lock")

    def commit(self, key: str, kind: str) -> Artifact:
        """Make the workspace's `done/output` the step's output, in one rename."""
        done, entry = self.workspace(key) / "done", self.root / "steps" / key
        files = folder_digests(done / "output")
        write_json(done / _RECORD, {"kind": kind, "files": files})
        shutil.rmtree(entry, ignore_errors=True)
        entry.parent.mkdir(exist_ok=True)
        done.rename(entry)
        shutil.rmtree(self.workspace(key), ignore_errors=True)
        return Artifact(entry / "output", files)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keep `prune` away while a run reads the cache."""
        mark = FileLock(self.root / "users" / f"{uuid.uuid4().hex}.lock")
        try:
            with self.lock("prune"):
                mark.acquire()
        except OSError as error:
            raise HarnessError(
                f"{self.root}: {error.strerror}. Set HARNESS_CACHE to a folder that you can write."
            ) from None
        try:
            yield
        finally:
            mark.release()
            Path(mark.lock_file).unlink(missing_ok=True)

    def entries(self) -> Iterator[Entry]:
        for area, kind in (("steps", "damaged"), ("work", "unfinished"), ("downloads", "download")):
            for folder in (self.root / area).glob("*"):
                if _KEY.fullmatch(folder.name) and folder.is_dir() and not folder.is_symlink():
                    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
                    yield Entry(folder, _kind_of(folder) or kind, size, folder.stat().st_mtime)

    def prune(self, unused_days: float, downloads: bool) -> list[Entry]:
        """Remove what has not been used for that long."""
        with self.lock("prune"):
            for mark in (self.root / "users").glob("*.lock"):
                try:
                    with FileLock(mark, blocking=False):
                        pass
                except Timeout:
                    raise HarnessError("A run is using the cache. Wait for it to end.") from None
                mark.unlink(missing_ok=True)
            newest = time.time() - unused_days * 86_400
            old = [entry for entry in self.entries() if entry.last_used <= newest]
            old = [entry for entry in old if downloads or entry.kind != "download"]
            for entry in old:
                shutil.rmtree(entry.folder)
                Path(self.lock(entry.folder.name).lock_file).unlink(missing_ok=True)
        return old


def _kind_of(folder: Path) -> str | None:
    try:
        return str(read_json(folder / _RECORD)["kind"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
