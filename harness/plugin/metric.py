"""Metrics."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from .answers import Answer
from .component import Component
from .corpus import Corpus
from .experiment import Experiment, Outcome
from .findings import Findings, Numbers
from .job import Job
from .sample import Input, Sample, Series

Need = Literal[
    "text", "treebank", "constructicon", "scores", "second babble", "corpus", "held-out treebank"
]
OF_TREES = frozenset({"treebank", "constructicon", "held-out treebank"})
OF_TEXT = frozenset({"text", "treebank", "constructicon"})


class Metric(Component):
    """A metric defines one or more of the methods whose names start with `measure`."""

    kind: ClassVar[str] = "metric"
    one_of: ClassVar[tuple[str, ...]] = (
        "measure",
        "measure_stages",
        "measure_study",
        "measure_rearing",
    )

    needs: ClassVar[tuple[Need, ...]] = ("text",)
    """What the core must provide. Only this is computed, and only this is in the cache key.

    Like the other declarations, it may be a property, if it depends on an option.
    """
    headline: ClassVar[dict[str, str]] = {}
    """The measures of `measure` to show in tables and curves, with headings. All, if empty."""
    headline_phrases: ClassVar[dict[str, str]] = {}
    """How each reads after a learner's name, with `{}` for the value: `asks {} questions`."""
    legend: ClassVar[str] = ""
    """A sentence on those headings, to stand below the tables."""
    lower_is_better: ClassVar[bool] = False
    """Of the first of those measures, for the leaderboard of a run in which nothing `answers`."""
    answers: ClassVar[tuple[Answer, ...]] = ()
    """The measures that belong on the report's first screen, each with the question it answers."""
    terms: ClassVar[dict[str, str]] = {}
    """The terms in its tables, figures and statements, each with its definition."""
    concludes: ClassVar[bool] = False
    """Whether what it finds across a whole study belongs on the first screen and ends the run.

    That is the statements of its comparison, and the tables of it that are `in_terminal`.
    """
    assumes_input: ClassVar[bool] = False
    """Whether it asks what the learner itself has heard, as a measure of copying does.

    Its `input` is then the learner's own, and not the largest before any rearing. Its numbers are
    marked "input unknown" for a model that was trained on other text.
    """
    compares_rearings: ClassVar[bool] = False
    """Whether `measure_study` gets the series of reared learners too."""
    measures_input: ClassVar[bool] = True
    """False if `measure` says nothing when its sample is the input itself."""
    contrast: ClassVar[str] = ""
    """If set, the caption of a plot of the run's leading measure against this metric's."""

    def check(self, corpus: Corpus) -> None:
        """Warn, or raise `HarnessError`, if the corpus will not do. Runs before any training."""

    def prepare(self, input: Input, job: Job) -> Findings | None:
        """Work on the input alone, once. Files left in `job.folder` are `input.kept` later."""
        return None

    def measure(self, sample: Sample, input: Input) -> Numbers | Findings:
        """Measure one sample. Files left in `sample.job.folder` are `sample.kept` later."""
        raise NotImplementedError

    def measure_stages(self, series: Series) -> Numbers | Findings:
        """Measure one model's stages together."""
        raise NotImplementedError

    def measure_study(self, study: Sequence[Series]) -> Numbers | Findings:
        """Measure all the series of one size together."""
        raise NotImplementedError

    def measure_rearing(self, experiment: Experiment) -> Numbers | Findings:
        """Set a learner that was reared without something against its control and its null."""
        raise NotImplementedError

    def conclude(self, outcomes: Sequence[Outcome]) -> Findings:
        """Sum up one rearing over all models and seeds, once `measure_rearing` is done."""
        raise NotImplementedError


def needs_text(metric: Metric) -> bool:
    return not OF_TEXT.isdisjoint(metric.needs)


def needs_trees(metric: Metric) -> bool:
    return not OF_TREES.isdisjoint(metric.needs)


def reads_only_text(metric: Metric) -> bool:
    """Whether it can measure a text that no model made."""
    return needs_text(metric) and "scores" not in metric.needs


def takes_reference(metric: Metric) -> bool:
    return metric.defines("measure") and reads_only_text(metric) and "corpus" not in metric.needs


def lead_measure(metric: Metric) -> str:
    """The measure under which to note that all of a metric's are missing."""
    return next(iter(metric.headline), metric.plugin_name)
