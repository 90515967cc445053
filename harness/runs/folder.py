"""Writing a run's folder. Nothing in it is lost: what is replaced moves to `superseded/`."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from ..base.errors import HarnessError
from ..base.files import file_digest, read_json, read_versioned, replacing, write_json
from ..base.folders import MANIFEST, is_run_folder
from ..base.labels import plain_name
from ..base.records import as_json
from ..study.files import RUN_FORMAT
from ..study.matrix import Matrix
from .drafts import Draft
from .entries import ENTRY
from .manifest import RunRecord
from .reading import read_entries, read_runs

_LOCK = ".lock"
_INCOMING = ".incoming"
_LONGEST_NAME_PART = 60


def default_folder(matrix: Matrix) -> Path:
    parsers = [parser for own in matrix.parsers.values() for parser in own]
    parts = []
    for group in (matrix.corpora, matrix.models, parsers):
        names = dict.fromkeys(plain_name(each.label) for each in group)
        parts.append("+".join(names)[:_LONGEST_NAME_PART])
    # Only the largest size changes what the others are compared with.
    parts += [str(each) for each in (matrix.study.sizes[-1], matrix.study.preset) if each]
    return Path("runs", "_".join(parts))


def require_own_folder(path: Path) -> None:
    """It is a run's folder, or empty, or not there yet."""
    if not is_run_folder(path) and any(not each.name.startswith(".") for each in path.glob("*")):
        raise HarnessError(f"{path} holds other files. Give --out a new or empty folder.")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.obstacles: list[str] = []
        """What could not be written because another program has it open."""

    @classmethod
    @contextmanager
    def locked(cls, path: Path) -> Iterator["RunFolder"]:
        manifest, lock = path / MANIFEST, FileLock(path / _LOCK, blocking=False)
        try:
            require_own_folder(path)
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

    def publish(self, drafts: list[Draft], run: RunRecord) -> None:
        earlier = [each for each in read_runs(self.path) if each != run]
        self.put(drafts)
        runs = [as_json(each) for each in [*earlier, run]]
        write_json(self.path / MANIFEST, {"format": RUN_FORMAT, "runs": runs})

    def put(self, drafts: list[Draft]) -> None:
        """Each takes the place of any entry with its path, wherever an earlier format put that."""
        places = {each.entry.path: each.folder for each in read_entries(self.path)}
        for draft in drafts:
            path = draft.entry.path
            record = {"format": RUN_FORMAT, **as_json(draft.entry)}
            if not self._holds(path, record, draft):
                try:
                    self._swap(self._prepared(draft, record), path, places.get(path))
                except PermissionError:
                    self._note_obstacle(path, "a file in it is")

    def put_file(self, name: str, content: bytes) -> None:
        """Write a file at the top of the folder, and keep the one that it replaces."""
        target = self.path / name
        stand_in = target.with_suffix(f".new{target.suffix}")
        try:
            if not (target.is_file() and target.read_bytes() == content):
                incoming = self._empty_incoming() / "file"
                incoming.write_bytes(content)
                self._swap(incoming, name)
            if stand_in.exists():
                self._retire(stand_in)
        except PermissionError:  # as Windows answers while Excel has the file open
            with suppress(PermissionError), replacing(stand_in) as partial:
                partial.write_bytes(content)
            self._note_obstacle(name, f"the new one is {stand_in.name}, since this is")

    def _holds(self, path: str, record: object, draft: Draft) -> bool:
        folder, files = self.path / path, draft.entry.files
        try:
            if read_json(folder / ENTRY) != record:
                return False
            return all(file_digest(folder / name) == sha for name, sha in files.items())
        except (OSError, ValueError):
            return False

    def _prepared(self, draft: Draft, record: object) -> Path:
        incoming = self._empty_incoming() / "entry"
        for name, content in draft.contents.items():
            (incoming / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                (incoming / name).write_bytes(content)
            else:
                shutil.copyfile(content, incoming / name)
        write_json(incoming / ENTRY, record)
        return incoming

    def _note_obstacle(self, name: str, subject: str) -> None:
        shutil.rmtree(self.path / _INCOMING, ignore_errors=True)
        self.obstacles.append(
            f"{self.path / name}: {subject} open in another program, or read-only. "
            "Close it, and run the command again; nothing will be recomputed."
        )

    def _empty_incoming(self) -> Path:
        shutil.rmtree(self.path / _INCOMING, ignore_errors=True)
        (self.path / _INCOMING).mkdir()
        return self.path / _INCOMING

    def _swap(self, incoming: Path, name: str, former: Path | None = None) -> None:
        target = self.path / name
        for old in (former, target):
            if old and old.exists():
                self._retire(old)
        target.parent.mkdir(parents=True, exist_ok=True)
        incoming.rename(target)
        incoming.parent.rmdir()

    def _retire(self, old: Path) -> None:
        kept = self._superseded / old.relative_to(self.path)
        kept.parent.mkdir(parents=True, exist_ok=True)
        old.rename(kept)

    @cached_property
    def _superseded(self) -> Path:
        parent = self.path / "superseded"
        folder = parent / f"{len(list(parent.glob('*'))) + 1}_{time.strftime('%Y-%m-%d_%H%M%S')}"
        folder.mkdir(parents=True)
        return folder
