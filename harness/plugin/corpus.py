"""Sources of sentences."""

import logging
import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple, TypeAlias

from pydantic import AfterValidator

from ..base.errors import HarnessError
from ..base.opening import UTF_8, File, format_suffix, text_encoding
from ..reading.selection import Selection, select
from ..text.utterances import Utterance
from .component import Component

if TYPE_CHECKING:
    from ..text.treebank import Treebank

log = logging.getLogger("harness")


class ChildUtterance(NamedTuple):
    text: str
    child: str
    age_months: float | None


class LeftOut(NamedTuple):
    """Stands for one line, utterance or the like that a reader passed over."""

    reason: str
    """A few words, the same for all of a kind, such as `unintelligible speech`."""


class FileNote(NamedTuple):
    name: str
    left_out_as: str = ""
    """Empty for a file that is read."""


Record: TypeAlias = str | Utterance | LeftOut | FileNote


class Corpus(Component):
    kind: ClassVar[str] = "corpus"

    notice: ClassVar[str] = ""
    """What a reader of the results must know about this corpus."""
    trains_parser: ClassVar[bool] = False
    """Whether a parser that was given no model is trained on `trees()`, for this corpus alone."""

    @abstractmethod
    def sentences(self) -> Iterable[str]:
        """The sentences. The core cleans them and leaves out those with no word."""

    def records(self) -> Iterable[Record]:
        """The sentences, among notes of what was read and what was left out."""
        return self.sentences()

    def default_parser(self) -> str | None:
        """The parser to use, with any options, when the user names none."""
        return None

    def trees(self) -> "Treebank | None":
        """The corpus's own trees, if it has any."""
        return None

    def splits(self) -> tuple[Iterable[Record], Iterable[Record], Iterable[Record]] | None:
        """The training, validation and test sentences, if the corpus comes split."""
        return None

    def require_own_split(self) -> None:
        """For a model that was trained elsewhere: our random split would not be the one it saw."""
        if not self.defines("splits"):
            raise HarnessError(
                "trained_on_input needs the very files that the model was trained and tested on. "
                "Give a corpus that comes split; `harness plugins` lists them."
            )

    def minimal_pairs(self) -> Iterable[tuple[str, str, str]] | None:
        """Its own test items, if it has any: a paradigm, a good sentence and a bad one."""
        return None

    def child_speech(self) -> Iterable[ChildUtterance] | None:
        """The children's own utterances, if it records them."""
        return None


class FileCorpus(Corpus):
    """A corpus in files. A reader defines `read` for one file; the core walks folders and zips.

    `--corpus PATH` picks the reader that recognizes the content, or else claims the name, or else
    the default one.
    """

    suffixes: ClassVar[tuple[str, ...]] = ()

    path: Path
    """A file, a folder or a zip. Files may be compressed (gzip, bzip2, xz or zstd)."""
    encoding: Annotated[str, AfterValidator(text_encoding)] = UTF_8
    """The files' encoding, such as cp1252 or utf-16. By default UTF-8."""

    @classmethod
    def claims(cls, path: File) -> bool:
        """Whether the file's name is one of this format's."""
        return format_suffix(path) in cls.suffixes

    @classmethod
    def recognizes(cls, head: str) -> bool:
        """Whether a file that starts with this text is surely in this format, whatever its name."""
        return False

    @abstractmethod
    def read(self, file: File) -> Iterable[str | LeftOut]:
        """One file's sentences, and a `LeftOut` for each thing passed over."""

    def files(self) -> list[File]:
        """The files to read, in order."""
        return self._selection().files

    def sentences(self) -> Iterable[str]:
        return (each for file in self.files() for each in self.read(file) if isinstance(each, str))

    def records(self) -> Iterator[Record]:
        selection = self._selection()
        if selection.unread:
            name, reason = next(iter(selection.unread.items()))
            more = f" and {len(selection.unread) - 1:,} more" * (len(selection.unread) > 1)
            log.warning(f"{self.path}: not reading {name} ({reason}){more}.")
        yield from starmap(FileNote, (selection.unread | selection.strays).items())
        for file in selection.files:
            yield FileNote(str(file).removeprefix(f"{self.path}{os.sep}"))
            yield from self.read(file)

    def _selection(self) -> Selection:
        from .registry import installed

        readers = dict.fromkeys([*file_readers(installed().classes("corpus")), type(self)])
        return select(self.path, type(self), list(readers), self.encoding)


def file_readers(corpora: Iterable[type[Corpus]]) -> list[type[FileCorpus]]:
    return [corpus for corpus in corpora if issubclass(corpus, FileCorpus)]
