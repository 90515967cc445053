"""Stanza."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from pydantic import PositiveInt

import harness

from .folder import ModelFolder

if TYPE_CHECKING:
    from .engine import Engine


class Stanza(harness.Parser, name="stanza"):
    """Stanza, a neural parser with published models for many languages. It uses a GPU if any."""

    uses_device = True
    libraries = ("stanza", "torch")
    citations = (
        "Qi, P., Zhang, Y., Zhang, Y., Bolton, J., & Manning, C. D. (2020). Stanza: A Python "
        "natural language processing toolkit for many human languages. Proceedings of the 58th "
        "Annual Meeting of the ACL: System Demonstrations, 101–108.",
    )

    model: Path | None = None
    """A folder from `harness train-parser` or from `stanza.download`."""
    language: str | None = None
    """Use the published model for this language, such as french or fr. English by default.
    With `model`, it picks one of the folder's languages."""
    package: Literal["default", "default_fast"] = "default"
    """Which of a language's published models. `default_fast` has no character language model."""
    iterations: PositiveInt = 10
    """For `train-parser`: passes over the treebank."""

    def ready(self) -> Self:
        from .published import fetch

        path = self.model or fetch(self.language or "en", self.package)
        folder = ModelFolder.open(path, self.language, self.package)
        # By its code, so that `french` and `fr` share their cached trees.
        return self.model_copy(update={"model": path, "language": folder.language})

    def parse(self, sentences: Sequence[str], job: harness.Job) -> Iterator[harness.Tree]:
        return self._engine(job).parse(sentences)

    def tokenize(self, sentences: Sequence[str], job: harness.Job) -> Iterator[list[str]]:
        return self._engine(job).tokenize(sentences)

    def assumed_language(self) -> str | None:
        return "en" if self.wants_training() else None

    def wants_training(self) -> bool:
        return self.model is None and self.language is None

    def train(self, trees: "harness.Treebank", target: Path, job: harness.Job, quick: bool) -> None:
        from .training import train

        train(trees, target, job, None if quick else self.iterations)

    def with_model(self, model: Path) -> Self:
        return self.model_copy(update={"model": model, "language": None, "package": "default"})

    def methods(self) -> str:
        from .published import is_published

        if self.wants_training():
            model = "a small model trained on the corpus's own trees"
        elif self.model and not is_published(self.model):
            model = f"the model {self.model.name}"
        else:
            model = f"its published {self.package} model for the language {self.language}"
        return f"Text was parsed by Stanza (Qi et al., 2020) with {model}."

    def _engine(self, job: harness.Job) -> "Engine":
        from .engine import load

        assert self.model, "ready() or with_model() comes first"
        return load(ModelFolder.open(self.model, self.language, self.package), job)
