"""Learners."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, ClassVar

from ..base.errors import NotApplicable, Undefined
from ..text.storage import load_table, table_of_sentences
from .component import Component
from .corpus import Corpus
from .job import Job

if TYPE_CHECKING:
    from pandas import DataFrame

AsBabble = Callable[[Sequence[str]], list[str]]
"""Gives sentences from elsewhere the form that this study's babble has, one for one.

They are tokenized if the input is. One that is too long is cut, or else comes back empty.
"""


@dataclass(kw_only=True)
class Training(Job):
    sentences: list[str]
    """The input. Its order is random, unless it is reared, came split or is split by document."""
    validation: list[str]
    words: int
    """The size of the input before any rearing, so that rearing changes no default option."""
    in_order: bool = False
    """Whether a rearing has put the sentences in an order, which the model should then keep."""
    corpus: Corpus | None = None
    """Set, like `babble_words`, if the model has `needs_corpus` or `brings_text`."""
    babble_words: int | None = None
    as_babble: AsBabble = list
    """For a model that `brings_text`."""
    stored: Path | None = None
    """Where the core reads `utterances` from."""

    @cached_property
    def utterances(self) -> "DataFrame":
        """A row for each of `sentences`, as in `Sample.utterances`."""
        table = load_table(self.stored) if self.stored else table_of_sentences(self.sentences)
        return table.to_pandas()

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
    as_babble: AsBabble = list
    """In `check`, for a model that `brings_text`."""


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
    age_months: float | None = None
    """For children's speech. No stage that has an age is the best."""


@dataclass(frozen=True)
class Stage:
    """What is recorded of a snapshot."""

    number: int
    """From 1, in the order of the words seen."""
    words_seen: int | None = None
    loss: float | None = None
    best: bool = False
    label: str = ""
    note: str = ""
    age_months: float | None = None


def leading_stage(stages: Sequence[Stage]) -> Stage:
    """The best. Of children's ages none is best, and this is the oldest."""
    return next((stage for stage in stages if stage.best), stages[-1])


class Model(Component):
    """A model defines `learn`, and `babble` or `score` or both."""

    kind: ClassVar[str] = "model"
    one_of: ClassVar[tuple[str, ...]] = ("babble", "score")

    uses_device: ClassVar[bool] = True
    """False if it never looks at `job.device`. It then waits for no GPU."""
    needs_corpus: ClassVar[bool] = False
    """Whether `learn` reads `training.corpus`, which then belongs in its cache key."""
    brings_text: ClassVar[bool] = False
    """Whether it recites text from elsewhere, which it should first pass through `as_babble`."""
    gives_probabilities: ClassVar[bool] = True
    """False if its scores only rank sentences, as a masked model's pseudo-log-likelihoods do."""

    @abstractmethod
    def learn(self, training: Training) -> Iterable[Snapshot]:
        """Learn from `training.sentences`, and yield snapshots on the way."""

    def babble(self, snapshot: Path, babbling: Babbling) -> Iterable[str]:
        """Yield sentences without end. The core stops when it has enough.

        When sampling many at once, yield them in the order in which they were begun: in order of
        completion, the short ones are over-represented.
        """
        raise NotApplicable(f"{self.plugin_name} cannot babble")

    def score(self, snapshot: Path, sentences: Sequence[str], job: Job) -> Sequence[float]:
        """The natural logarithm of each sentence's probability, end mark included."""
        raise NotApplicable(f"{self.plugin_name} cannot score sentences")

    def check(self, corpus: Corpus, babbling: Babbling) -> None:
        """Raise `HarnessError` if the study cannot work. Runs in a worker, before any training."""

    def input_is_known(self) -> bool:
        """False for a model that learnt from other text, as a pretrained one did."""
        return True

    def can_be_reared(self) -> bool:
        """False if it ignores `training.sentences`, or has already learnt from the whole input."""
        return not self.brings_text


def recite(sentences: Sequence[str], babbling: Babbling) -> Iterator[str]:
    """Babble from a fixed text: each sentence once, in random order."""
    from ..text.sampling import in_random_order

    if babbling.draw > 1:
        raise Undefined("a fixed text has no second, independent babble")
    return in_random_order(sentences, babbling.rng)
