"""Sources of sentences."""

import logging
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple

from pydantic import AfterValidator

from ..base.errors import HarnessError
from ..base.opening import UTF_8, File, format_suffix, text_encoding
from ..reading.notes import FileNote, LeftOut, Record
from ..reading.repeats import Repeats
from ..reading.selection import Selection, select
from ..reading.summary import counted
from ..text.utterances import Utterance
from .component import Component

if TYPE_CHECKING:
    from ..text.treebank import Treebank

log = logging.getLogger("harness")


class ChildUtterance(NamedTuple):
    text: str
    child: str
    age_months: float | None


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

    def parser_trees(self) -> "Treebank | None":
        """The trees to train or score a parser on: every speaker's, with the text as written."""
        return self.trees()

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
    def read(self, file: File) -> Iterable[str | Utterance | LeftOut]:
        """One file's sentences or utterances, and a `LeftOut` for each thing passed over."""

    def files(self) -> list[File]:
        """The files to read, in order."""
        return list(self._selection().files.values())

    def sentences(self) -> Iterable[str]:
        return texts_in(self.records())

    def records(self) -> Iterator[Record]:
        selection, repeats = self._selection(), Repeats()
        if selection.unread:
            reasons = "; ".join(sorted(set(selection.unread.values())))
            self.warn(f"not reading {counted(len(selection.unread), 'file')} ({reasons})")
        if selection.repeats:
            self.warn(f"left out {counted(len(selection.repeats), 'file')} repeating another")
        yield from starmap(FileNote, (selection.unread | selection.strays).items())
        for name, original in selection.repeats.items():
            yield FileNote(name, f"repeats {original}")
        for name, file in selection.files.items():
            yield FileNote(name)
            yield from repeats.marked(self.read(file))
        if repeats.sentences:
            self.warn(f"left out {repeats.sentences:,} sentences of documents repeating another")

    def methods(self) -> str:
        return f"The corpus was the text of {self.path.name}."

    def warn(self, message: str) -> None:
        """Say something of the corpus, also in a run's report.

        Reports are shared, so name no folder and no file in it: they are often named after people.
        """
        log.warning(f"{self.path.name}: {message}. `harness corpus` shows what is read.")

    def _selection(self) -> Selection:
        from .registry import installed

        readers = dict.fromkeys([*file_readers(installed().classes("corpus")), type(self)])
        return select(self.path, type(self), list(readers), self.encoding)


def texts_in(records: Iterable[Record]) -> Iterator[str]:
    """The sentences among the records, as strings."""
    for record in records:
        if isinstance(record, Utterance):
            yield record.text
        elif isinstance(record, str):
            yield record


def file_readers(corpora: Iterable[type[Corpus]]) -> list[type[FileCorpus]]:
    return [corpus for corpus in corpora if issubclass(corpus, FileCorpus)]
