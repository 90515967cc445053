"""Metrics, and the samples that they measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from ..base.errors import HarnessError, Undefined
from ..base.files import FACTS, read_json
from ..text.sentences import TEXT, read_sentences
from .component import Component
from .corpus import Corpus
from .job import Job
from .model import Model

if TYPE_CHECKING:
    from ..catenae.constructicon import Constructicon
    from ..text.treebank import Treebank
    from .findings import Findings

Need = Literal["text", "treebank", "constructicon", "scores", "second babble", "corpus"]
OF_TEXT = {"text", "treebank", "constructicon"}
Numbers = Mapping[str, float | Undefined]


@dataclass(kw_only=True)
class Sample:
    """A stage's babble, a control or an input. It offers what the metric lists in `needs`."""

    job: Job
    folders: dict[str, Path]
    model: Model | None = None
    undefined: Undefined | None = None
    """Why this stage has no text, if it has none."""
    name: str = ""
    """`input`, a control's name or the stage's number. Not set in `measure`."""
    words_seen: int | None = None
    best: bool = False

    @cached_property
    def sentences(self) -> list[str]:
        return read_sentences(self._folder("text") / TEXT)

    @cached_property
    def treebank(self) -> "Treebank":
        from ..text.treebank import Treebank

        return Treebank.load(self._folder("treebank"))

    @cached_property
    def constructicon(self) -> "Constructicon":
        from ..catenae.constructicon import Constructicon

        return Constructicon.load(self._folder("constructicon"), self.job.threads)

    @property
    def kept(self) -> Path:
        """The folder in which this metric's `prepare` or `measure` kept files for this sample."""
        return self._folder("kept")

    @cached_property
    def numbers(self) -> dict[str, float]:
        """What this metric's `measure` gave for this sample, without the undefined values."""
        stored = read_json(self.folders["kept"] / FACTS)["numbers"]
        return {name: value for name, value in stored.items() if not isinstance(value, str)}

    def score(self, sentences: Sequence[str]) -> Sequence[float]:
        """The snapshot's log probabilities. Raises `Undefined` if there is no model to ask."""
        if self.model is None:
            raise Undefined("n/a: a control has no model")
        return self.model.score(self.folders["snapshot"], sentences, self.job)

    def _folder(self, need: str) -> Path:
        if self.undefined:
            raise self.undefined
        if need not in self.folders:
            raise HarnessError(f"The metric reads a sample's {need}. Add that to its `needs`.")
        return self.folders[need]


@dataclass(kw_only=True)
class Input(Sample):
    """The training text, and what else is known of the corpus."""

    sample_words: int = 0
    """The size of every babble and control."""
    corpus: Corpus | None = None
    """Set if the metric needs `corpus`."""

    @cached_property
    def validation(self) -> list[str]:
        return self._held_out("validation")

    @cached_property
    def test(self) -> list[str]:
        return self._held_out("test")

    def _held_out(self, part: str) -> list[str]:
        """Empty under `harness compare`, which splits nothing."""
        return read_sentences(self.folders[part] / TEXT) if part in self.folders else []


@dataclass(kw_only=True)
class Series:
    """One model's stages, for one corpus, seed and parser."""

    corpus: str
    model: str
    seed: int
    parser: str
    input: Input
    stages: list[Sample]
    controls: dict[str, Sample]
    second_babble: Sample | None = None
    """Another babble of the last stage, if the metric needs `second babble`."""

    @property
    def best(self) -> Sample:
        return next(stage for stage in self.stages if stage.best)


class Metric(Component):
    """A metric defines `measure`, `measure_stages` or `measure_study`, or several of them."""

    kind: ClassVar[str] = "metric"

    needs: ClassVar[tuple[Need, ...]] = ("text",)
    """What the core must provide. Only this is computed, and only this is in the cache key."""
    headline: ClassVar[dict[str, str]] = {}
    """The measures of `measure` to show in tables and curves, with headings. All, if empty."""
    legend: ClassVar[str] = ""
    """A sentence on those headings, to stand below the tables."""
    lower_is_better: ClassVar[bool] = False
    """Of the first of those measures, for the leaderboard."""
    assumes_input: ClassVar[bool] = False
    """Whether its numbers are to be marked "input unknown" for a model trained on other text."""
    contrast: ClassVar[str] = ""
    """If set, the caption of a plot of the run's leading measure against this metric's."""

    def check(self, corpus: Corpus) -> None:
        """Warn, or raise `HarnessError`, if the corpus will not do. Runs before any training."""

    def prepare(self, input: Input, job: Job) -> "Findings | None":
        """Work on the input alone, once. Files left in `job.folder` are `input.kept` later."""
        return None

    def measure(self, sample: Sample, input: Input) -> "Numbers | Findings":
        """Measure a stage or a control. Files left in `sample.job.folder` are `sample.kept`."""
        raise NotImplementedError

    def measure_stages(self, series: Series) -> "Numbers | Findings":
        """Measure one model's stages together."""
        raise NotImplementedError

    def measure_study(self, study: Sequence[Series]) -> "Numbers | Findings":
        """Measure all the series of the study together."""
        raise NotImplementedError
