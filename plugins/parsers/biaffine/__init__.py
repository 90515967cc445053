"""A small neural parser that is trained where it is used."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, PositiveInt

import harness

from ..trainable import TOY_MODEL, Trainable
from . import treebanks

if TYPE_CHECKING:
    from .engine import Engine


class Biaffine(Trainable, name="biaffine"):
    """A small, fast neural parser, trained once on a language's treebank."""

    uses_device = True
    libraries = ("torch",)
    citations = (
        "Dozat, T., & Manning, C. D. (2017). Deep biaffine attention for neural dependency "
        "parsing. Proceedings of the 5th International Conference on Learning Representations.",
    )

    model: Path | None = None
    """A file from `harness train-parser`."""
    language: str | None = None
    """Download this language's treebank, such as french or fr, and train on it once.
    English by default."""
    iterations: PositiveInt = 20
    """Passes over the treebank, for `language` and for `train-parser`."""
    mirror: str | None = Field(default=None, pattern="^https?://")
    """The URL to download treebanks from, in place of their own repositories."""

    def ready(self) -> Self:
        if self.model and self.language:
            raise harness.HarnessError("biaffine: give either model= or language=, not both.")
        if self.model:
            return self
        language = treebanks.find_language(self.language or "en")
        trainer = self.model_copy(update={"language": None, "mirror": None})
        return trainer.with_model(treebanks.trained_model(language, trainer, self.mirror))

    def parse(self, sentences: Sequence[str], job: harness.Job) -> Iterator[str | None]:
        return self._engine(job).parse(sentences)

    def tokenize(self, sentences: Sequence[str], job: harness.Job) -> Iterator[list[str]]:
        return self._engine(job).tokenize(sentences)

    def _train(
        self, trees: "harness.Treebank", target: Path, job: harness.Job, passes: int | None
    ) -> None:
        from .training import FULL, TOY, TOY_PASSES, train

        train(trees, target, job, FULL if passes else TOY, passes or TOY_PASSES)

    def methods(self) -> str:
        model = treebanks.describe(self.model) if self.model else TOY_MODEL
        return f"Text was parsed by a biaffine parser (Dozat & Manning, 2017) with {model}."

    def _engine(self, job: harness.Job) -> "Engine":
        from .engine import load

        assert self.model, "ready() or with_model() comes first"
        return load(self.model, job)
