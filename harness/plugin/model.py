"""Learners."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import ClassVar

from ..base.errors import Undefined
from .component import Component
from .corpus import Corpus
from .job import Job


@dataclass(kw_only=True)
class Training(Job):
    sentences: list[str]
    """The input, in random order."""
    validation: list[str]
    words: int
    """The size of the input."""
    corpus: Corpus | None = None
    """Set, like `babble_words`, if the model has `needs_corpus`."""
    babble_words: int | None = None

    def new_folder(self) -> Path:
        """An empty folder for a snapshot. Like `scratch`, it outlives an interruption."""
        return Path(mkdtemp(dir=self.scratch))


@dataclass(kw_only=True)
class Babbling(Job):
    words: int
    """About how many words the core will take."""
    max_characters: int
    """No longer sentence is used as it is, so one may be ended as soon as it is longer."""
    draw: int = 1
    """2 for a second babble of the same snapshot, which must be independent of the first."""


@dataclass(frozen=True)
class Snapshot:
    """The learner at one stage."""

    folder: Path
    """From `Training.new_folder`. It holds all that `babble` and `score` need."""
    words_seen: int | None
    loss: float | None = None
    """On the validation text. The lowest makes the best snapshot; with none, the last is best."""
    label: str = ""
    """A short name for the stage, such as an age or a checkpoint."""
    note: str = ""
    """More about the stage, for the report."""


class Model(Component):
    kind: ClassVar[str] = "model"

    needs_corpus: ClassVar[bool] = False
    """Whether `learn` reads `training.corpus`, which then belongs in its cache key."""

    @abstractmethod
    def learn(self, training: Training) -> Iterable[Snapshot]:
        """Learn from `training.sentences`, and yield snapshots on the way."""

    @abstractmethod
    def babble(self, snapshot: Path, babbling: Babbling) -> Iterable[str]:
        """Yield sentences without end. The core stops when it has enough.

        When sampling many at once, yield them in the order in which they were begun: in order of
        completion, the short ones are over-represented.
        """

    def check(self, corpus: Corpus, babbling: Babbling) -> None:
        """Raise `HarnessError` if the study cannot work. Runs in a worker, before any training."""

    def input_is_known(self) -> bool:
        """False for a model that learnt from other text, as a pretrained one did."""
        return True

    def score(self, snapshot: Path, sentences: Sequence[str], job: Job) -> Sequence[float]:
        """The natural logarithm of each sentence's probability, end mark included."""
        raise Undefined(f"n/a: {self.plugin_name} cannot score sentences")


def recite(sentences: Sequence[str], babbling: Babbling) -> Iterator[str]:
    """Babble from a fixed text: each sentence once, in random order."""
    from ..text.sampling import in_random_order

    if babbling.draw > 1:
        raise Undefined("a fixed text has no second, independent babble")
    return in_random_order(sentences, babbling.rng)
