"""Writing files whole or not at all, and naming them by content."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .errors import HarnessError

DIGEST_LENGTH = 32
FACTS = "facts.json"
"""Where a step stores what it has to say of its output."""


def digest(value: object) -> str:
    """A short name for JSON data, which may hold dataclasses."""
    written = json.dumps(value, sort_keys=True, default=asdict)
    return hashlib.sha256(written.encode()).hexdigest()[:DIGEST_LENGTH]


def file_digest(path: Path) -> str:
    """A file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_digests(folder: Path) -> dict[str, str]:
    """The SHA-256 of every file below a folder, by relative path."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in files}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    """A stored JSON document, refused if it is damaged or a later release wrote it."""
    try:
        document: dict[str, Any] = read_json(path)
        newer = document["format"] > version
    except (ValueError, KeyError, TypeError, RecursionError):
        raise HarnessError(f"{path}: damaged, or not ours. Restore it from a copy.") from None
    if newer:
        raise HarnessError(f"{path}: a later harness wrote this. Upgrade harness to open it.")
    return document
