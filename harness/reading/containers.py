"""The files in a folder or a zip."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..base.errors import HarnessError
from ..base.folders import files_and_outputs, is_our_output
from ..base.labels import by_number
from ..base.limits import check_unpacked
from ..base.opening import File
from .reopening import ReopenedFile
from .strays import why_stray

# Word, Excel, OpenDocument and EPUB files are zips too.
_MARKS_OF_A_DOCUMENT = {"[Content_Types].xml", "mimetype"}
_UNPACKABLE = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ENCRYPTED = 0x1
_BUFFER_BYTES = 1 << 16


class Member(NamedTuple):
    name: str
    """Its path within the folder or zip."""
    file: File
    size: int
    is_output: bool = False
    """Whether it stands for the whole folder of a run, an export or the cache."""


def members(path: File) -> list[Member] | None:
    """The files of a folder or zip, sorted by name and number. None for any other file."""
    if not isinstance(path, Path):
        return None
    if path.is_dir():
        if is_our_output(path):
            raise HarnessError(
                f"{path}: harness wrote results here, and they are no corpus. Give the corpus's "
                "own file, or a folder that holds only the corpus."
            )
        found = _in_folder(path)
    elif not path.is_file():
        raise HarnessError(f"{path}: not a file or folder. Save the text to a file first.")
    elif archive := _open_zip(path):
        found = _in_zip(path, archive)
    else:
        return None
    return sorted(found, key=lambda member: (by_number(member.name), member.name))


def _in_folder(folder: Path) -> Iterator[Member]:
    for file in files_and_outputs(folder):
        name = file.relative_to(folder).as_posix()
        if file.is_dir():
            yield Member(name, file, 0, is_output=True)
        elif name.lower().endswith(".zip") and not why_stray(name) and (inner := _open_zip(file)):
            yield from (each._replace(name=f"{name}/{each.name}") for each in _in_zip(file, inner))
        else:
            yield Member(name, file, file.stat().st_size)


def _open_zip(path: Path) -> zipfile.ZipFile | None:
    try:
        with path.open("rb") as file:
            if file.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                return None
        archive = zipfile.ZipFile(io.BufferedReader(ReopenedFile(path), _BUFFER_BYTES))
    except OSError as error:
        raise HarnessError(f"{path}: {error.strerror}. Give the path of a readable file.") from None
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise HarnessError(f"{path}: damaged or cut short ({error}). Copy it again.") from None
    return None if _MARKS_OF_A_DOCUMENT & set(archive.namelist()) else archive


def _in_zip(path: Path, archive: zipfile.ZipFile) -> Iterator[Member]:
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    check_unpacked(path, sum(entry.file_size for entry in entries), path.stat().st_size)
    for entry in entries:
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in _UNPACKABLE:
            raise HarnessError(
                f"{path}: {entry.filename} has a password or an unusual compression. "
                "Unpack the zip, and give the folder."
            )
    folders = {folder for entry in entries for folder in PurePosixPath(entry.filename).parents}
    outputs = {folder for folder in folders if is_our_output(_zipped_folder(archive, folder))}
    for folder in outputs:
        if outputs.isdisjoint(folder.parents):
            yield Member(str(folder), _zipped_folder(archive, folder), 0, is_output=True)
    for entry in entries:
        if outputs.isdisjoint(PurePosixPath(entry.filename).parents):
            yield Member(entry.filename, zipfile.Path(archive, entry.filename), entry.file_size)


def _zipped_folder(archive: zipfile.ZipFile, folder: PurePosixPath) -> zipfile.Path:
    return zipfile.Path(archive, f"{folder}/" if folder.name else "")
