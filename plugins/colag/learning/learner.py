"""What a learner is. Each is a model too, so that it can stand in a table with any other."""

import random
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import harness

from ..bridge.corpus import Colag
from ..citations import SAKAS_2003

if TYPE_CHECKING:
    from ..domain import Sentence
    from .engine import Engine
    from .task import Task


@harness.hookspec
def colag_learners() -> "Iterable[type[ParameterSetter]]":
    """Return subclasses of `Learner` for `harness colag simulate`."""
    raise NotImplementedError


class ParameterSetter(harness.Model):
    """A learner of CoLAG grammars, compiled or not. To write one, subclass `Learner`."""

    needs_corpus = True
    libraries = ("numpy",)
    citations: ClassVar[tuple[str, ...]] = (SAKAS_2003,)

    default_limit: ClassVar[int] = 1_000_000
    """The sentences after which a trial ends, unless the user gives another limit."""
    trials_at_once: ClassVar[int] = 1_000
    """A thread's batch: small enough to keep progress moving and Ctrl-C prompt."""

    @abstractmethod
    def engine(self, task: "Task") -> "Engine":
        """This learner, set up for a task."""

    def check(self, corpus: harness.Corpus, babbling: harness.Babbling) -> None:
        if not isinstance(corpus, Colag):
            raise harness.HarnessError(
                f"The model {self.plugin_name} learns only CoLAG languages. "
                "Give --corpus colag:language=english, or choose another model."
            )

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        from ..bridge.stages import stages

        if not isinstance(training.corpus, Colag):
            raise harness.HarnessError(f"{self.plugin_name} needs a colag corpus. Use it in a run.")
        return stages(self.engine, training.corpus.vocabulary(), training)

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        from ..bridge.stages import babble

        return babble(snapshot, babbling)

    def methods(self) -> str:
        return (
            f"The learner {self.plugin_name} set the 13 parameters of the CoLAG domain (Sakas, "
            "2003) in one pass over the input, and babbled evenly from its grammar's sentences."
        )


class Learner(ParameterSetter):
    """A learner in plain Python. Its annotated attributes are its options."""

    default_limit = 50_000
    trials_at_once = 20

    @abstractmethod
    def hypotheses(
        self, sentences: "Iterator[Sentence]", grammars: Sequence[int], rng: random.Random
    ) -> Iterable[int]:
        """Yield one of `grammars` at the start, and one after each sentence.

        Draw only on `rng`, so that trials repeat. To return early is to be stuck.
        """

    def engine(self, task: "Task") -> "Engine":
        from .interpreter import Interpreter

        return Interpreter(task, self.plugin_name, self.hypotheses)
