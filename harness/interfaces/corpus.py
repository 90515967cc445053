"""Sources of sentences."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ..text import format_suffix
from .component import Component

if TYPE_CHECKING:
    from ..treebank import Treebank


class Corpus(Component):
    kind: ClassVar[str] = "corpus"

    notice: ClassVar[str] = ""
    """What a reader of the results must know about this corpus."""
    default_parser: ClassVar[str] = ""
    """The parser to use when the user names none."""
    trains_parser: ClassVar[bool] = False
    """Whether a parser that was given no model is trained on `trees()`, for this corpus alone."""

    @abstractmethod
    def sentences(self) -> Iterable[str]:
        """The sentences. The core cleans them and leaves out those with no word."""

    def trees(self) -> "Treebank | None":
        """The corpus's own trees, if it has any."""
        return None


class FileCorpus(Corpus):
    """A corpus in a file. `--corpus PATH` picks the reader that claims it, or the default one."""

    suffixes: ClassVar[tuple[str, ...]] = ()

    path: Path
    """The file, which may be compressed (gzip, bzip2, xz or zstd)."""

    @classmethod
    def claims(cls, path: Path) -> bool:
        return format_suffix(path) in cls.suffixes
