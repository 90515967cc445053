"""Steps in which a metric sets reared learners against their controls."""

from dataclasses import dataclass
from typing import Any

from ..engine.steps import action
from ..plugin.experiment import Experiment, Outcome
from ..plugin.findings import SavedFindings
from ..plugin.job import Job
from ..plugin.metric import Metric
from ..plugin.model import Model
from ..plugin.rearing import Rearing
from .measuring import LIBRARIES, GivenInput, GivenSample, record


@dataclass(frozen=True, kw_only=True)
class GivenExperiment:
    rearing: Rearing
    model: Model
    input: GivenInput
    reared: GivenSample
    control: GivenSample
    null: GivenSample
    controls: list[GivenSample]
    folders: dict[str, Any]

    def opened(self, job: Job) -> Experiment:
        return Experiment(
            job=job,
            rearing=self.rearing,
            model=self.model,
            input=self.input.opened(job),
            reared=self.reared.opened(job),
            control=self.control.opened(job),
            null=self.null.opened(job),
            controls={control.name: control.opened(job) for control in self.controls},
            folders={name: artifact.path for name, artifact in self.folders.items()},
        )


@dataclass(frozen=True, kw_only=True)
class GivenOutcome:
    rearing: str
    model: str
    seed: int
    rearing_plugin: Rearing
    model_plugin: Model
    has_own_control: bool
    found: list[Any]
    """The steps whose numbers it has."""
    kept: Any

    def opened(self) -> Outcome:
        numbers = {
            name: result.number
            for artifact in self.found
            for name, result in SavedFindings.load(artifact.path).numbers.items()
        }
        return Outcome(
            rearing=self.rearing,
            model=self.model,
            seed=self.seed,
            rearing_plugin=self.rearing_plugin,
            model_plugin=self.model_plugin,
            has_own_control=self.has_own_control,
            numbers=numbers,
            kept=self.kept.path,
        )


@action(1, *LIBRARIES)
def measure_rearing(job: Job, metric: Metric, experiment: GivenExperiment) -> None:
    def work() -> Any:
        return metric.measure_rearing(experiment.opened(job))

    record(job, metric, "measure_rearing", work, [metric.plugin_name])


@action(1, *LIBRARIES)
def conclude(job: Job, metric: Metric, outcomes: list[GivenOutcome]) -> None:
    def work() -> Any:
        return metric.conclude([outcome.opened() for outcome in outcomes])

    record(job, metric, "conclude", work, [metric.plugin_name])
