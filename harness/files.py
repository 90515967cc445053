"""Writing files whole or not at all, and naming them by content."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import HarnessError

DIGEST_LENGTH = 32
FACTS = "facts.json"
"""Where a step stores what it has to say of its output."""
_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".png", ".jpg", ".jpeg", ".parquet", ".zip")


def digest(value: object) -> str:
    """A short name for JSON data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGEST_LENGTH]


def file_digest(path: Path) -> str:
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
    except (ValueError, KeyError, TypeError):
        raise HarnessError(f"{path}: damaged, or not ours. Restore it from a copy.") from None
    if newer:
        raise HarnessError(f"{path}: a later harness wrote this. Upgrade harness to open it.")
    return document


def write_output(pieces: Iterable[str | bytes], output: Path | None = None) -> None:
    """To standard output, or whole to a file, which its suffix may ask to have compressed."""
    encoded = (each.encode() if isinstance(each, str) else each for each in pieces)
    if output is None:
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
        return
    if output.suffix.lower() in _NEVER_WRITTEN:
        raise HarnessError(f"{output}: this command writes no {output.suffix}. See its --help.")
    from xopen import xopen

    with replacing(output) as partial, xopen(partial, "wb", threads=0) as file:
        file.writelines(encoded)
