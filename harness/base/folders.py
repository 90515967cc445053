"""The folders that harness writes, and the user's own files beside them."""

import os
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path

from .files import digest, read_json

MANIFEST = "manifest.json"
EXPORT_MARK = ".harness-export"
"""An empty file by which a folder of exported results is known."""
_CACHE = "harness-cache-v1"


def cache_folder() -> Path:
    base = Path(os.environ.get("HARNESS_CACHE") or user_cache_path("harness")).expanduser()
    return base.resolve() / _CACHE


def download_folder(name: str) -> Path:
    """A folder in the cache for what a plugin fetches or generates once."""
    return cache_folder() / "downloads" / digest(name)


def is_run_folder(folder: Path) -> bool:
    """Other programs write a `manifest.json` too, so ours is known by its content."""
    try:
        manifest = read_json(folder / MANIFEST)
    except (OSError, ValueError, RecursionError):
        return False
    if not isinstance(manifest, dict):
        return False
    return isinstance(manifest.get("format"), int) and isinstance(manifest.get("runs"), list)


def is_our_output(folder: Path) -> bool:
    return folder.name == _CACHE or (folder / EXPORT_MARK).is_file() or is_run_folder(folder)


def users_files(folder: Path) -> Iterator[Path]:
    """The files below a folder, through links too, but not those of runs, exports or the cache."""
    visited = {folder.resolve()}
    for parent, folders, files in os.walk(folder, followlinks=True):
        entered = []
        for name in sorted(folders):
            inner = Path(parent, name)
            if inner.resolve() not in visited and not is_our_output(inner):
                visited.add(inner.resolve())
                entered.append(name)
        folders[:] = entered
        yield from filter(Path.is_file, (Path(parent, name) for name in sorted(files)))
