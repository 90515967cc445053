"""Sources of sentences."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ..errors import HarnessError
from ..text import format_suffix
from .component import Component

if TYPE_CHECKING:
    from ..treebank import Treebank


class ChildUtterance(NamedTuple):
    text: str
    child: str
    age_months: float | None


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

    def splits(self) -> tuple[Iterable[str], Iterable[str], Iterable[str]] | None:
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
    """A corpus in a file. `--corpus PATH` picks the reader that claims it, or the default one."""

    suffixes: ClassVar[tuple[str, ...]] = ()

    path: Path
    """The file, which may be compressed (gzip, bzip2, xz or zstd)."""

    @classmethod
    def claims(cls, path: Path) -> bool:
        return format_suffix(path) in cls.suffixes
