"""Stanza."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import harness

from ..downloads import summary
from ..trainable import TOY_MODEL, Trainable
from .folder import ModelFolder

if TYPE_CHECKING:
    from .engine import Engine

_TESTED_VERSION = "1.15.1"


class Stanza(Trainable, name="stanza"):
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

    def _train(
        self, trees: "harness.Treebank", target: Path, job: harness.Job, passes: int | None
    ) -> None:
        try:
            from .training import train

            train(trees, target, job, passes)
        except (ImportError, AttributeError, KeyError, TypeError) as error:
            # Stanza has no public calls for training, so any release may change these.
            raise harness.HarnessError(
                f"Could not train with Stanza {version('stanza')} ({summary(error)}). "
                f"Install the version that is tested: pip install 'stanza=={_TESTED_VERSION}'."
            ) from error

    def with_model(self, model: Path) -> Self:
        return self.model_copy(update={"model": model, "language": None, "package": "default"})

    def methods(self) -> str:
        from .published import is_published

        if self.wants_training():
            model = TOY_MODEL
        elif self.model and not is_published(self.model):
            model = f"the model {self.model.name}"
        else:
            model = f"its published {self.package} model for the language {self.language}"
        return f"Text was parsed by Stanza (Qi et al., 2020) with {model}."

    def _engine(self, job: harness.Job) -> "Engine":
        from .engine import load

        assert self.model, "ready() or with_model() comes first"
        return load(ModelFolder.open(self.model, self.language, self.package), job)
