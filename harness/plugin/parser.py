"""Parsers."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from ..base.errors import HarnessError
from .component import Component
from .job import Job

if TYPE_CHECKING:
    from ..text.treebank import Treebank


class Word(NamedTuple):
    form: str
    upos: str
    head: int
    """Numbered from 1 within the sentence; 0 for the root."""
    relation: str
    lemma: str = "_"
    feats: str = "_"

    def row(self, position: int) -> str:
        """The word as a line of CoNLL-U. `position` counts from 1."""
        form, upos, head, relation, lemma, feats = self
        return f"{position}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_"


Tree = Sequence[Word] | str | None
"""A sentence's words, or its rows of CoNLL-U, or None if it cannot be parsed."""


class Parser(Component):
    kind: ClassVar[str] = "parser"

    uses_device: ClassVar[bool] = False
    """Whether it runs on `job.device`, which then belongs in its cache key."""

    @abstractmethod
    def parse(self, sentences: Sequence[str], job: Job) -> Iterable[Tree]:
        """One tree for each sentence, in order. A tree must not depend on the other sentences."""

    def tokenize(self, sentences: Sequence[str], job: Job) -> Iterable[Sequence[str]] | None:
        """The words that `parse` would find, if there is a quicker way to them than parsing."""
        return None

    def assumed_language(self) -> str | None:
        """The ISO 639-1 code of the default model's language, if the user chose no model."""
        return None

    def wants_training(self) -> bool:
        """Whether this parser can be trained and the user chose no model for it."""
        return False

    def train(self, trees: "Treebank", target: Path, job: Job, quick: bool) -> None:
        """Write a model to `target`. `quick` asks for a toy that suits a small synthetic corpus."""
        raise HarnessError(f"The parser {self.plugin_name} cannot be trained. Choose another.")

    def with_model(self, model: Path) -> Self:
        """This parser with the model that `train` wrote."""
        return self.model_copy(update={"model": model})

    def with_toy(self, model: Path) -> Self:
        """The same for a model that a run has trained, quickly, on its corpus's own trees."""
        return self.with_model(model)
