"""Writing where the user's `-o` says."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import HarnessError
from .files import replacing
from .folders import users_files

_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".png", ".jpg", ".jpeg", ".parquet", ".zip")


def write_output(pieces: Iterable[str | bytes], output: Path | None = None) -> None:
    """To standard output, or whole to a file, which its suffix may ask to have compressed.

    A link stays a link, a pipe or device is written to, and a file keeps its permissions.
    """
    encoded = (each.encode() if isinstance(each, str) else each for each in pieces)
    if output is None:
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
        return
    if output.suffix.lower() in _NEVER_WRITTEN:
        raise HarnessError(f"{output}: this command writes no {output.suffix}. See its --help.")
    if output.is_dir():
        raise HarnessError(f"{output} is a folder. Give the name of a file.")
    from xopen import xopen

    if output.exists() and not output.is_file():
        with xopen(output, "wb", threads=0) as file:
            file.writelines(encoded)
        return
    with _replacing_alike(output.resolve()) as partial, xopen(partial, "wb", threads=0) as file:
        file.writelines(encoded)


def write_keeping_older(
    folder: Path, name: str, content: str | bytes, superseded: Path | None = None
) -> Path:
    """Write `folder/name`. A different file of that name moves to `superseded` first.

    It may hold the user's edits, or results that took long to get. The default place for it is
    `folder/superseded/`.
    """
    path = folder / name
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and path.read_bytes() == data:
        return path
    with _replacing_alike(path) as partial:
        partial.write_bytes(data)
        if path.exists():
            move_into(superseded or folder / "superseded", path)
    return path


@contextmanager
def _replacing_alike(path: Path) -> Iterator[Path]:
    """As `replacing`, with the permissions of the file that is replaced."""
    with replacing(path) as partial:
        partial.touch()
        if path.exists():  # before any text is in it, since the file may be private
            shutil.copymode(path, partial)
        yield partial


def move_into(folder: Path, path: Path) -> None:
    """Under its name with the first free number, such as `summary.2.csv`."""
    folder.mkdir(parents=True, exist_ok=True)
    number = 1
    while (target := folder / f"{path.stem}.{number}{path.suffix}").exists():
        number += 1
    shutil.move(path, target)


def refuse_to_replace(output: Path | None, inputs: Iterable[Path]) -> None:
    """Raise an error if writing `output` would destroy an input, or a file in an input folder."""
    if output is None or not output.is_file():
        return
    for path in inputs:
        files = users_files(path) if path.is_dir() else [path]
        # `samefile` sees through links of both kinds, and through letter case where that is lost.
        if any(file.exists() and file.samefile(output) for file in files):
            raise HarnessError(f"{output} is the input, and would be lost. Give -o another name.")
