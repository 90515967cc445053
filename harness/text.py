"""Sentences: reading them from files, cleaning them and counting their words."""

import gzip
import lzma
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from .errors import HarnessError

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")

_WORD = re.compile(r"[^\W_]\S*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_SPACE_AT_PUNCTUATION = re.compile(r" (?=[.,;:!?…)\]}%]+(?: |$))|(?<=[(\[{¿¡]) ")


def clean(sentence: str) -> str:
    """The sentence in NFC, on one line, with single spaces and no control characters."""
    if not sentence.isprintable():
        sentence = _CONTROL.sub(" ", sentence).replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(sentence.split()))


def count_words(sentence: str) -> int:
    """The number of space-separated tokens that hold a letter or digit."""
    return len(_WORD.findall(sentence))


def has_word(sentence: str) -> bool:
    return _WORD.search(sentence) is not None


def attach_punctuation(tokenized: str) -> str:
    """`swims .` as `swims.`, for readers of tokenized formats."""
    return _SPACE_AT_PUNCTUATION.sub("", tokenized)


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format: `.conllu` for `A.CoNLLU.gz`."""
    compressed = path.suffix.lower() in COMPRESSION_SUFFIXES
    return (path.with_suffix("") if compressed else path).suffix.lower()


@contextmanager
def open_text(path: Path, encoding: str = "utf-8-sig") -> Iterator[TextIO]:
    """Open a user's file, compressed or not, with any line ends. Faults become one-line errors."""
    from xopen import xopen

    try:
        with xopen(path, "rt", encoding=encoding, threads=0) as file:
            yield file
    except UnicodeError:
        with xopen(path, "rt", encoding=encoding, errors="replace", threads=0) as file:
            line = next((n for n, text in enumerate(file, 1) if "\ufffd" in text), 1)
        name = encoding.removesuffix("-sig").upper()
        raise HarnessError(f"{path}, line {line}: not {name} text. Save it as UTF-8.") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise HarnessError(f"{path}: {error.strerror}. Give the path of a readable file.") from None
    except Exception as error:
        # Each decompressor has an error class of its own, and xopen picks the decompressor.
        known = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, OSError)
        if not isinstance(error, known) and not type(error).__name__.startswith(("Isal", "Zstd")):
            raise
        raise HarnessError(f"{path}: damaged or cut short ({error}). Copy it again.") from None


def read_sentences(path: Path) -> list[str]:
    """Clean sentences as `write_sentences` stored them."""
    return path.read_text("utf-8").split("\n")[:-1]


def write_sentences(path: Path, sentences: Iterable[str]) -> None:
    path.write_text("".join(f"{sentence}\n" for sentence in sentences), "utf-8", newline="\n")
