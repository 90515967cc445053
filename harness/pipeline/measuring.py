"""Steps that run a metric."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..base.errors import HarnessError, NotApplicable, Undefined
from ..engine.steps import action
from ..plugin.corpus import Corpus
from ..plugin.findings import Findings
from ..plugin.job import Job
from ..plugin.metric import Metric
from ..plugin.model import Model, Stage
from ..plugin.returns import checked_findings
from ..plugin.sample import Input, Sample, Series
from ..text.storage import TextFacts

CORE = "langacq-harness"
"""Metrics and rearings call on the core's search and frames, which a release may mend."""
LIBRARIES = ("numpy", "matplotlib", CORE)


@dataclass(frozen=True, kw_only=True)
class GivenSample:
    """What a metric is given of a sample. It is all in the key of the metric's step."""

    folders: dict[str, Any]
    """By need: a step in the plan, and its output in the worker."""
    model: Model | None = None
    name: str = ""
    stage: Stage | None = None

    def opened(self, job: Job) -> Sample:
        return Sample(**self._fields(job))

    def _fields(self, job: Job) -> dict[str, Any]:
        paths = {need: artifact.path for need, artifact in self.folders.items()}
        reason = TextFacts.load(paths["text"]).undefined if "text" in paths else None
        return {
            "job": job,
            "folders": paths,
            "model": self.model,
            "name": self.name,
            "stage": self.stage,
            "undefined": Undefined(reason) if reason else None,
        }


@dataclass(frozen=True, kw_only=True)
class GivenInput(GivenSample):
    sample_words: int
    corpus: Corpus | None = None

    def opened(self, job: Job) -> Input:
        return Input(**self._fields(job), sample_words=self.sample_words, corpus=self.corpus)


@dataclass(frozen=True, kw_only=True)
class GivenSeries:
    corpus: str
    model: str
    seed: int
    parser: str
    rearing: str
    input: GivenInput
    stages: list[GivenSample]
    controls: list[GivenSample]
    second_babble: GivenSample | None

    def opened(self, job: Job) -> Series:
        return Series(
            corpus=self.corpus,
            model=self.model,
            seed=self.seed,
            parser=self.parser,
            rearing=self.rearing,
            input=self.input.opened(job),
            stages=[stage.opened(job) for stage in self.stages],
            controls={control.name: control.opened(job) for control in self.controls},
            second_babble=self.second_babble.opened(job) if self.second_babble else None,
        )


@action(2, *LIBRARIES)
def prepare(job: Job, metric: Metric, input: GivenInput) -> None:
    record(job, metric, "prepare", lambda: metric.prepare(input.opened(job), job) or {}, [])


@action(2, *LIBRARIES)
def measure(job: Job, metric: Metric, sample: GivenSample, input: GivenInput) -> None:
    def work() -> Any:
        return metric.measure(sample.opened(job), input.opened(job))

    record(job, metric, "measure", work, _headline(metric))


@action(1, *LIBRARIES)
def measure_input(job: Job, metric: Metric, sample: GivenSample, input: GivenInput) -> None:
    """A metric need not expect the input as its sample: a share of new sentences divides by 0."""
    try:
        measure(job, metric, sample, input)
    except (OSError, MemoryError, HarnessError):  # which say nothing of the metric
        raise
    except Exception as error:
        reason = NotApplicable(f"the metric does not work on the input ({type(error).__name__})")
        Findings(dict.fromkeys(_headline(metric), reason)).save(job.folder)


@action(2, *LIBRARIES)
def measure_stages(job: Job, metric: Metric, series: GivenSeries) -> None:
    def work() -> Any:
        return metric.measure_stages(series.opened(job))

    record(job, metric, "measure_stages", work, [metric.plugin_name])


@action(2, *LIBRARIES)
def measure_study(job: Job, metric: Metric, study: list[GivenSeries]) -> None:
    def work() -> Any:
        return metric.measure_study([series.opened(job) for series in study])

    record(job, metric, "measure_study", work, [metric.plugin_name])


def _headline(metric: Metric) -> list[str]:
    return list(metric.headline) or [metric.plugin_name]


def record(
    job: Job, metric: Metric, method: str, work: Callable[[], Any], whole: list[str]
) -> None:
    """Store what a metric found. `whole` names the measures that are undefined if all of it is."""
    try:
        found = work()
    except Undefined as reason:
        found = dict.fromkeys(whole, reason)
    checked_findings(metric, method, found).save(job.folder)
