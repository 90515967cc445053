"""The schema of a run's folder: entries, each a folder with an `entry.json`."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from ..base.labels import slug
from ..pipeline.babbling import Limits
from ..pipeline.learning import stage_folder
from ..plugin.answers import Answer
from ..plugin.findings import SavedFigure, SavedTable
from ..plugin.items import SavedItems
from ..plugin.metric import Metric
from ..plugin.model import Stage
from ..plugin.results import Result
from ..study.coordinates import Coordinates

ENTRY = "entry.json"
SAMPLE = "sample"
"""The metric under which the core describes each sample."""
STAGES = "stages"
"""The part, among a learner's samples, that tells of its training."""


class Area(StrEnum):
    """The folders at the top."""

    BABBLE = "babble"
    SNAPSHOTS = "snapshots"
    SAMPLES = "samples"
    METRICS = "metrics"
    COMPARISONS = "comparisons"
    OVERVIEW = "overview"


@dataclass(frozen=True, kw_only=True)
class Row:
    """One number, or the reason why it is missing."""

    at: Coordinates
    metric: str
    measure: str
    result: Result
    words_seen: int | None = None
    age_months: float | None = None
    best: bool | None = None
    """None unless it is of a stage."""


@dataclass(frozen=True, kw_only=True)
class Presentation:
    """What a metric declares about how it is shown."""

    headline: dict[str, str] = field(default_factory=dict)
    headline_phrases: dict[str, str] = field(default_factory=dict)
    legend: str = ""
    contrast: str = ""
    lower_is_better: bool = False
    answers: list[Answer] | None = None
    """None in a folder from before metrics declared them."""
    terms: dict[str, str] = field(default_factory=dict)
    concludes: bool = False

    @classmethod
    def of(cls, metric: Metric) -> Self:
        return cls(
            headline=metric.headline,
            headline_phrases=metric.headline_phrases,
            legend=metric.legend,
            contrast=metric.contrast,
            lower_is_better=metric.lower_is_better,
            answers=list(metric.answers),
            terms=metric.terms,
            concludes=metric.concludes,
        )


@dataclass(frozen=True, kw_only=True)
class Trained:
    """What it takes to use a learner's snapshots."""

    model: dict[str, Any]
    """Its name and options, as in a study file."""
    facts: dict[str, Any]
    """What the training recorded."""
    limits: Limits
    methods: str = ""
    """The model's own description, with the options that it chose for this input."""


@dataclass(kw_only=True)
class Entry:
    """A folder within the run's folder, which is only ever replaced whole."""

    area: Area
    at: Coordinates
    """With no model, it is the entry of the input and the controls."""
    metric: str = ""
    part: str = ""
    """What tells it from other entries of this area, place and metric."""
    is_input: bool = False
    """The input's samples stand apart from the controls', since not every run has controls."""
    ingredients: dict[str, str] = field(default_factory=dict)
    """The plugins and settings in the keys of its steps, and of all the steps behind them."""
    rows: list[Row] = field(default_factory=list)
    tables: list[SavedTable] = field(default_factory=list)
    figures: list[SavedFigure] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    items: dict[str, SavedItems] = field(default_factory=dict)
    """By the `sample_folder` of their sample, or by "" if they are of none."""
    stages: list[Stage] = field(default_factory=list)
    examples: dict[str, list[str]] = field(default_factory=dict)
    """The first sentences of each sample, by its name."""
    presentation: Presentation | None = None
    trained: Trained | None = None
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each."""

    @property
    def path(self) -> str:
        """Where it is written. A later entry with the same path replaces it."""
        setting = self.at.setting.folder()
        if self.area is Area.COMPARISONS:
            return f"{self.area}/{_joined(slug(self.metric), setting, self.part)}"
        if self.area is Area.OVERVIEW:
            return f"{self.area}/{_joined(setting, self.part)}"
        metric = f"{slug(self.metric)}/" if self.area is Area.METRICS else ""
        return f"{self.area}/{setting}/{metric}{_joined(self._owner, self.part)}"

    @property
    def _owner(self) -> str:
        own = self.at.only(("model", "seed")).folder()
        if self.at.model:
            return own
        name = "input" if self.is_input else "controls"
        # What all seeds share takes the place of the first seed's.
        return name if self.at.seed in (None, 1) else f"{name}_{own}"


def _joined(*names: str) -> str:
    return "_".join(filter(None, names))


def sample_folder(at: Coordinates) -> str:
    """What a sample's files are called within their entry."""
    return stage_folder(at.stage) if at.stage else str(at.model)
