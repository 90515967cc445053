"""The folders that harness writes, and the user's own files beside them."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from platformdirs import user_cache_path

from .files import digest, file_digest
from .opening import File

MANIFEST = "manifest.json"
EXPORT_MARK = ".harness-export"
"""An empty file by which a folder of exported results is known."""
_EXPORTED = ".harness-exported"
"""Lists what was exported into a folder that holds the user's own files too."""
_CACHE = "harness-cache-v1"
_EXPORT_ENTRIES = {"", "figures", "report", "superseded", "tables"}
"""What an export holds, up to the first dot of each name."""


def cache_folder() -> Path:
    base = Path(os.environ.get("HARNESS_CACHE") or user_cache_path("harness")).expanduser()
    return base.resolve() / _CACHE


def download_folder(name: str) -> Path:
    """A folder in the cache for what a plugin fetches or generates once."""
    return cache_folder() / "downloads" / digest(name)


def is_run_folder(folder: File) -> bool:
    """Other programs write a `manifest.json` too, so ours is known by its content."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    if not isinstance(manifest, dict):
        return False
    return isinstance(manifest.get("format"), int) and isinstance(manifest.get("runs"), list)


def is_our_output(folder: File) -> bool:
    """Whether this folder, on disk or in a zip, is a run's, an export or the cache."""
    if folder.name == _CACHE or (folder / EXPORT_MARK).exists() or is_run_folder(folder):
        return True
    # Exports of version 0.1 have no mark. They may share a folder with the user's own files.
    if _holds_exported_tables(folder / "tables"):
        return all(entry.name.partition(".")[0] in _EXPORT_ENTRIES for entry in folder.iterdir())
    return _holds_exported_tables(folder)


def mark_export(folder: Path, names: Iterable[str]) -> None:
    """Keep these files, which are about to be written, from ever being read as a corpus."""
    folder.mkdir(parents=True, exist_ok=True)
    if is_our_output(folder) or not any(folder.iterdir()):
        (folder / EXPORT_MARK).touch()
    else:
        listed = sorted({*_exported_into(folder), *names, "superseded"})
        (folder / _EXPORTED).write_text("\n".join(listed), "utf-8")


def _exported_into(folder: Path) -> list[str]:
    listing = folder / _EXPORTED
    return listing.read_text("utf-8").splitlines() if listing.is_file() else []


def _holds_exported_tables(folder: File) -> bool:
    if folder.name != "tables" or not folder.is_dir():
        return False
    names = [entry.name for entry in folder.iterdir() if not entry.name.startswith(".")]
    subjects = {name.partition(".")[0].partition("_")[0] for name in names}
    are_tables = all(name.endswith((".csv", ".md", ".tex")) for name in names)
    return are_tables and {"babble", "stages"} <= subjects


def users_files(folder: Path) -> Iterator[Path]:
    """The files below a folder, through links too, but not those of runs, exports or the cache."""
    return filter(Path.is_file, files_and_outputs(folder))


def files_and_outputs(folder: Path) -> Iterator[Path]:
    """The user's files below a folder, and the folders of runs, exports and the cache, unopened."""
    visited = {folder.resolve()}
    exported: set[Path] = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        exported.update(Path(parent, name) for name in _exported_into(Path(parent)))
        entered = []
        for name in sorted(folders):
            inner = Path(parent, name)
            if inner.resolve() in visited:
                continue
            visited.add(inner.resolve())
            if inner in exported or is_our_output(inner) or _leads_into_output(inner, folder):
                yield inner
            else:
                entered.append(name)
        folders[:] = entered
        paths = (Path(parent, name) for name in sorted(files))
        yield from (path for path in paths if path.is_file() and path not in exported)


def _leads_into_output(link: Path, start: Path) -> bool:
    """Folders that also hold `start` do not count, since the user named it."""
    if not link.is_symlink():
        return False
    return any(map(is_our_output, set(link.resolve().parents) - set(start.resolve().parents)))


def content_digest(path: Path) -> str:
    """The digest of a user's file, or of the names and content of their files in a folder."""
    if not path.is_dir():
        return file_digest(path)
    files = users_files(path)
    return digest({file.relative_to(path).as_posix(): file_digest(file) for file in files})
