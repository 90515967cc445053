"""Planning one split of a corpus, which all sizes and models under one seed share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..base.errors import HarnessError
from ..base.labels import short
from ..engine.steps import Step
from ..plugin.corpus import Corpus
from ..plugin.model import Model
from ..study.choices import Chosen
from ..study.coordinates import Coordinates
from ..study.settings import Sampling, Splitting
from . import learning, parsing, texts
from .annotator import Annotator
from .learning import Surroundings


@dataclass(eq=False)
class Split:
    """The training, validation and test text, at the study's largest size."""

    at: Coordinates
    """Its seed is None if all seeds share this split."""
    corpus: Chosen[Corpus]
    annotator: Annotator
    seeds: list[int]

    def __post_init__(self) -> None:
        self.graph, self.study = self.annotator.graph, self.annotator.study
        self.seed = self.study.split_seed_for(self.seeds[0])
        self.sizing = self.study.only(Sampling)
        arguments = {**self._drawing(), "segmenter": None}
        step = Step(self._label("read"), texts.split_corpus, arguments, seed=self.seed)
        self.written = self.graph.add(step)
        """As the corpus has it, but with spaces between its words."""
        self.text = self.written
        """As the models see it."""

    def plan_words(self) -> None:
        """Have the parser find the words, if it must. The corpus has been read by now."""
        annotator = self.annotator
        if self._is_unspaced:
            arguments = {**self._drawing(), "segmenter": annotator.tokenizer}
            label = self._label("find the words of")
            self.written = annotator.add(label, texts.split_corpus, self.seed, **arguments)
            self.text = self.written
        elif self.study.tokenize:
            label, work = self._label("tokenize"), parsing.tokenize_split
            self.text = annotator.add(
                label, work, tokenizer=annotator.tokenizer, split=self.written
            )

    @property
    def is_tokenized(self) -> bool:
        return self.study.tokenize or self._is_unspaced

    def words(self, size: int | str) -> int:
        """How many words `training` or `held-out` has, or a number stands for."""
        return texts.sample_size(size, self.graph.result(self.text))

    @cached_property
    def sample_words(self) -> int:
        return self.words(self.sizing.babble_words)

    def require_room_for_samples(self) -> None:
        if self.sample_words > (input_words := self.words("training")):
            raise HarnessError(
                f"{self.corpus.label}: the input is too small to fill the parrot control. "
                f"Use --babble-words {input_words} or less."
            )

    def surroundings(self, model: Model) -> Surroundings:
        tokenizer = self.annotator.tokenizer if model.brings_text and self.is_tokenized else None
        return Surroundings(self.corpus.plugin, self.text, self.sizing, tokenizer)

    def plan_check(self, model: Chosen[Model]) -> Step:
        """A step that fails at once if the model cannot work on this corpus."""
        surroundings = self.surroundings(model.plugin)
        arguments = {"model": model.plugin, "surroundings": surroundings}
        device = self.study.device if surroundings.tokenizer else None
        label = f"check {short(model.label)}"
        return self.graph.add(Step(label, learning.check_model, arguments, device=device))

    @cached_property
    def _is_unspaced(self) -> bool:
        return self.annotator.facts(self.written / "training").is_unspaced

    def _drawing(self) -> dict[str, Any]:
        drawing = texts.Drawing(**dict(self.study.only(Splitting)), words=self.study.sizes[-1])
        return {"corpus": self.corpus.plugin, "drawing": drawing}

    def _label(self, doing: str) -> str:
        return f"{doing} {short(self.corpus.label)}"
