"""What the parsers share that have published models and can be trained."""

from abc import abstractmethod
from pathlib import Path

from pydantic import PositiveInt

import harness

TOY_MODEL = "a small model trained on the corpus's own trees"
_TOY_WORDS = 25_000


class Trainable(harness.Parser):
    """A parser that takes a model or a language, and assumes English with neither."""

    model: Path | str | None = None
    language: str | None = None
    iterations: PositiveInt = 10
    """For `train-parser`: passes over the treebank."""

    def assumed_language(self) -> str | None:
        return "en" if self.wants_training() else None

    def wants_training(self) -> bool:
        return self.model is None and self.language is None

    def train(self, trees: "harness.Treebank", target: Path, job: harness.Job, quick: bool) -> None:
        if quick:
            fitting = int((trees.lengths.cumsum() <= _TOY_WORDS).sum())
            trees = trees.take(range(max(1, fitting)))
        self._train(trees, target, job, None if quick else self.iterations)

    @abstractmethod
    def _train(
        self, trees: "harness.Treebank", target: Path, job: harness.Job, passes: int | None
    ) -> None:
        """`passes` is None for a toy."""
