"""Planning one metric's measures of samples against one text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..base.errors import NotApplicable
from ..base.labels import short
from ..engine.steps import Source, Step
from ..plugin.corpus import Corpus
from ..plugin.metric import Metric, needs_text
from ..study.choices import Chosen
from ..study.coordinates import Coordinates
from . import measuring
from .measuring import GivenInput, GivenSample
from .samples import SAMPLE_PARTS, PlannedSample, Role

CUT = "_at_held_out_size"


@dataclass(frozen=True)
class Measure:
    """One metric's step for one place in the study."""

    at: Coordinates
    metric: Chosen[Metric]
    step: Step | NotApplicable
    sample: PlannedSample | None = None
    """None for a measure of several samples together."""
    suffix: str = ""
    """For the names of its numbers."""
    rests_on: Sequence[tuple[Coordinates, Any]] = ()
    """For a measure of several learners: each one's place, and what the step reads of it."""


@dataclass(eq=False)
class Measurer:
    metric: Chosen[Metric]
    against: PlannedSample
    """What the metric gets as its `input`."""
    sample_words: int
    corpus: Corpus | None = None
    held_out: dict[str, Source] = field(default_factory=dict)
    """The validation and test texts, if `against` has any."""
    _steps: dict[PlannedSample, Step] = field(default_factory=dict)

    @cached_property
    def prepared(self) -> Step | None:
        if not self.metric.plugin.defines("prepare"):
            return None
        return self.step(self.against.title, measuring.prepare, input=self._input_alone)

    @cached_property
    def input(self) -> GivenInput:
        if not self.prepared:
            return self._input_alone
        return replace(
            self._input_alone, folders=self._input_alone.folders | {"kept": self.prepared}
        )

    def can_measure(self, sample: PlannedSample) -> bool:
        """False for a stage that would have to babble, if its model cannot."""
        is_mute = sample.model is not None and not sample.model.defines("babble")
        return not (is_mute and needs_text(self.metric.plugin))

    def measure(self, sample: PlannedSample) -> Step | NotApplicable:
        if sample.model and not self.can_measure(sample):
            return NotApplicable(f"{sample.model.plugin_name} cannot babble")
        if sample not in self._steps:
            work = measuring.measure_input if sample.role is Role.INPUT else measuring.measure
            given = self._given(sample)
            self._steps[sample] = self.step(sample.title, work, sample=given, input=self.input)
        return self._steps[sample]

    def in_series(self, sample: PlannedSample) -> GivenSample:
        """The sample with its name, and with what `measure` has made of it."""
        given = replace(self._given(sample), name=sample.name, stage=sample.stage)
        if self.metric.plugin.defines("measure"):
            given.folders["kept"] = self.measure(sample)
        return given

    def in_experiment(self, sample: PlannedSample) -> GivenSample:
        """A model that cannot babble is still there to score."""
        if self.can_measure(sample):
            given = self._given(sample)
        else:
            given = GivenSample(folders={"snapshot": sample.snapshot}, model=sample.model)
        return replace(given, name=sample.name, stage=sample.stage)

    def step(self, title: str, work: Any, **arguments: Any) -> Step:
        annotator, metric = self.against.annotator, self.metric.plugin
        device = annotator.study.device if "scores" in metric.needs else None
        label = f"{short(self.metric.label)}: {title}"
        return annotator.graph.add(
            Step(label, work, {"metric": metric, **arguments}, device=device)
        )

    @cached_property
    def _input_alone(self) -> GivenInput:
        text = self.against.part("text")
        return GivenInput(
            folders={**self._given(self.against).folders, "text": text, **self.held_out},
            name="input",
            sample_words=self.sample_words,
            corpus=self.corpus if "corpus" in self.metric.plugin.needs else None,
        )

    def _given(self, sample: PlannedSample) -> GivenSample:
        """Only what the metric needs is planned."""
        metric = self.metric.plugin
        folders: dict[str, Source] = {}
        if needs_text(metric):
            wanted = {"text", *metric.needs}
            folders = {part: sample.part(part) for part in SAMPLE_PARTS if part in wanted}
        if "scores" in metric.needs and sample.snapshot:
            return GivenSample(folders=folders | {"snapshot": sample.snapshot}, model=sample.model)
        return GivenSample(folders=folders)
