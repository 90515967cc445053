"""Steps that run a metric."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..base.errors import HarnessError, Undefined
from ..engine.steps import action
from ..plugin.findings import Findings
from ..plugin.job import Job
from ..plugin.metric import Input, Metric, Numbers, Sample, Series
from .texts import sample_size

SHOWN = "shown"
"""The folder, within a step's output, of the tables and figures."""

S = TypeVar("S", bound=Sample)
Described = dict[str, Any]
"""A sample's fields, with an artifact under `folders` for each need."""

_LIBRARIES = ("numpy", "matplotlib")


@action(1, *_LIBRARIES)
def prepare(job: Job, metric: Metric, input: Described) -> None:
    _record(job, metric, lambda: metric.prepare(_input(job, input), job) or {}, whole=[])


@action(1, *_LIBRARIES)
def measure(job: Job, metric: Metric, sample: Described, input: Described) -> None:
    def work() -> Numbers | Findings:
        return metric.measure(_sample(Sample, job, sample), _input(job, input))

    _record(job, metric, work, whole=list(metric.headline) or [metric.plugin_name])


@action(1, *_LIBRARIES)
def measure_stages(job: Job, metric: Metric, series: Described) -> None:
    _record(job, metric, lambda: metric.measure_stages(_series(job, series)), [metric.plugin_name])


@action(1, *_LIBRARIES)
def measure_study(job: Job, metric: Metric, study: list[Described]) -> None:
    def work() -> Numbers | Findings:
        return metric.measure_study([_series(job, series) for series in study])

    _record(job, metric, work, [metric.plugin_name])


def _record(
    job: Job, metric: Metric, work: Callable[[], Numbers | Findings], whole: list[str]
) -> None:
    """Store what a metric found. `whole` names the measures that are undefined if all of it is."""
    try:
        found = work()
    except Undefined as reason:
        found = dict.fromkeys(whole, reason)
    if not isinstance(found, Findings):
        if not hasattr(found, "items"):
            raise HarnessError(
                f"The metric {metric.plugin_name} returned {type(found).__name__}. "
                "Return a dictionary of numbers, or Findings."
            )
        found = Findings(found)
    job.facts.update(found.save(job.folder / SHOWN))


def _sample(cls: type[S], job: Job, described: Described, **more: Any) -> S:
    artifacts = described["folders"]
    reason = artifacts["text"].facts.get("undefined") if "text" in artifacts else None
    paths = {need: artifact.path for need, artifact in artifacts.items()}
    undefined = Undefined(reason) if reason else None
    return cls(**{**described, "folders": paths}, job=job, undefined=undefined, **more)


def _input(job: Job, described: Described) -> Input:
    rest = dict(described)
    split, size = rest.pop("split", None), rest.pop("size", None)
    words = sample_size(size, split) if split else described["folders"]["text"].facts["words"]
    return _sample(Input, job, rest, sample_words=words)


def _series(job: Job, described: Described) -> Series:
    second = described["second_babble"]
    return Series(
        **described["labels"],
        input=_input(job, described["input"]),
        stages=[_sample(Sample, job, stage) for stage in described["stages"]],
        controls={each["name"]: _sample(Sample, job, each) for each in described["controls"]},
        second_babble=_sample(Sample, job, second) if second else None,
    )
