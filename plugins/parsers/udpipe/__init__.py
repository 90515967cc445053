"""UDPipe 1."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from pydantic import Field, PositiveInt

import harness

from ..trainable import TOY_MODEL, Trainable


class UDPipe(Trainable, name="udpipe", default=True):
    """UDPipe 1, the paper's parser: quick on a laptop, with published models for 60 languages."""

    libraries = ("ufal.udpipe",)
    citations = (
        "Straka, M., & Straková, J. (2017). Tokenizing, POS tagging, lemmatizing and parsing "
        "UD 2.0 with UDPipe. Proceedings of the CoNLL 2017 Shared Task, 88–99.",
    )

    model: Path | str | None = None
    """A .udpipe file, or a published model's name such as english-gum."""
    language: str | None = None
    """Use the published model for this language, such as french or fr. English by default."""
    beam_search: PositiveInt | None = None
    """The width of the beam. 1 is twice as fast as the default of 5, but changes some trees.
    A toy has 1."""
    sha256: str | None = Field(default=None, pattern="^[0-9a-fA-F]{64}$")
    """The checksum that a downloaded model must have."""
    mirror: str | None = Field(default=None, pattern="^https?://")
    """The URL of a folder to download published models from, in place of the publisher's."""

    def ready(self) -> Self:
        from .published import fetch, model_name

        if self.model and self.language:
            raise harness.HarnessError("udpipe: give either model= or language=, not both.")
        if isinstance(self.model, Path):
            return self
        name = model_name(self.model or self.language or "english")
        return self.with_model(fetch(name, self.sha256, self.mirror))

    def with_toy(self, model: Path) -> Self:
        """A wider beam would take twice as long, and add a tenth of a point to a toy's LAS."""
        return self.model_copy(update={"model": model, "beam_search": self.beam_search or 1})

    def parse(self, sentences: Sequence[str], job: harness.Job) -> Iterator[str | None]:
        from .engine import load

        options = f"beam_search={self.beam_search}" if self.beam_search else ""
        return load(Path(str(self.model))).parse(sentences, options)

    def tokenize(self, sentences: Sequence[str], job: harness.Job) -> Iterator[list[str]]:
        from .engine import load

        return load(Path(str(self.model))).tokenize(sentences)

    def _train(
        self, trees: "harness.Treebank", target: Path, job: harness.Job, passes: int | None
    ) -> None:
        from .training import train

        train(trees, target, job, passes)

    def methods(self) -> str:
        model = f"the model {Path(self.model).name}" if self.model else TOY_MODEL
        beam = f" and a beam of {self.beam_search}" if self.beam_search else ""
        return f"Text was parsed by UDPipe (Straka & Straková, 2017) with {model}{beam}."
