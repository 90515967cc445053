"""Opening a user's file, compressed or not. A fault in it becomes a one-line error."""

import codecs
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import TextIO, TypeAlias

from .errors import HarnessError
from .limits import LARGEST_WHOLE_FILE, MEGABYTE, WithinLimits

File: TypeAlias = Path | zipfile.Path
"""A file on disk or inside a zip. Both kinds have `name`, `parent` and `open`."""
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
UTF_8 = "utf-8-sig"
"""With or without a byte-order mark."""
ENCODING_REMEDY = "Save it as UTF-8, or name its encoding, as in FILE:encoding=cp1252 or utf-16"
_HEAD_BYTES = 1 << 15


def text_encoding(name: str) -> str:
    """Check an encoding's name. UTF-8 by any name may start with a byte-order mark."""
    try:
        b" ".decode(name, "replace")
    except (LookupError, UnicodeError):
        raise ValueError("no such encoding. Give one such as cp1252 or utf-16") from None
    return UTF_8 if codecs.lookup(name).name == "utf-8" else name


def format_suffix(path: File) -> str:
    """The suffix that names a file's format: `.conllu` for `A.CoNLLU.gz`."""
    name = PurePath(path.name.lower())
    return (name.with_suffix("") if name.suffix in COMPRESSION_SUFFIXES else name).suffix


@contextmanager
def open_bytes(path: File) -> Iterator["io.BufferedReader[WithinLimits]"]:
    """Open a user's file, unpacked if it is compressed. Faults become one-line errors."""
    from xopen import xopen

    try:
        with path.open("rb") as packed, xopen(packed, "rb", threads=0) as unpacked:
            limited = WithinLimits(path, unpacked, None if unpacked is packed else packed.tell)
            yield io.BufferedReader(limited)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise HarnessError(f"{path}: {error.strerror}. Give the path of a readable file.") from None
    except Exception as error:
        # Each decompressor has an error class of its own, and xopen picks the decompressor.
        known = (EOFError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, OSError)
        if not isinstance(error, known) and not type(error).__name__.startswith(("Isal", "Zstd")):
            raise
        raise HarnessError(f"{path}: damaged or cut short ({error}). Copy it again.") from None


@contextmanager
def open_text(path: File, encoding: str | None = None) -> Iterator[TextIO]:
    """Open a user's file, compressed or not, with any line ends. Faults become one-line errors.

    Pass `encoding` if the user has an option of that name, which an error then offers.
    """
    remedy = ENCODING_REMEDY if encoding else "Save it as UTF-8"
    encoding = encoding or UTF_8
    if path.name.lower().endswith(COMPRESSION_SUFFIXES):
        with open_bytes(path) as file:
            file.raw.skim()  # so that a file that unpacks without end is refused at once
    try:
        with open_bytes(path) as file:
            yield io.TextIOWrapper(file, encoding)
    except UnicodeError:
        line, name = _first_faulty_line(path, encoding), encoding.removesuffix("-sig").upper()
        raise HarnessError(f"{path}, line {line}: not {name} text. {remedy}.") from None


def _first_faulty_line(path: File, encoding: str) -> int:
    # UTF-16 with no byte-order mark fails even when faults are replaced.
    with open_bytes(path) as file, suppress(UnicodeError):
        for number, text in enumerate(io.TextIOWrapper(file, encoding, "replace"), 1):
            if "\ufffd" in text:
                return number
    return 1


def read_head(path: File, encoding: str = UTF_8) -> str:
    """The start of any file, to tell its format by. Bytes that are not text appear as U+FFFD."""
    with open_bytes(path) as file:
        return re.sub(r"\r\n?", "\n", file.read(_HEAD_BYTES).decode(encoding, "replace"))


def read_whole(path: File, encoding: str | None = None) -> str:
    """A file's text, for formats that cannot be read a piece at a time."""
    with open_text(path, encoding) as file:
        text = file.read(LARGEST_WHOLE_FILE + 1)
    if len(text) > LARGEST_WHOLE_FILE:
        raise HarnessError(
            f"{path}: larger than {LARGEST_WHOLE_FILE // MEGABYTE} MB, the limit for this format. "
            "Split it into a folder of files."
        )
    return text
