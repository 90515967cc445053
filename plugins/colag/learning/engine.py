"""A learner that is set up for a task. `switching`, `weighing` and `interpreter` each have one."""

from typing import NamedTuple, Protocol

from ..generator.grammar_sets import Array


class Hypotheses(NamedTuple):
    """A learner's first hypothesis, and the one after each sentence."""

    grammars: Array
    weights: Array | None = None
    """If it has weights: a row for each hypothesis, in the order of `PARAMETERS`."""
    has_first: bool = True
    """False if it has no hypothesis before the first sentence, so that row 0 means nothing."""


class Engine(Protocol):
    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        """The `Outcome` and the cost of a trial for each seed."""

    def follow(self, sentences: Array, seed: int) -> Hypotheses:
        """Hear these sentences. Given a trial's own, this repeats the trial."""
