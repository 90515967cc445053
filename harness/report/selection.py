"""The part of a run that a user chose to export."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..base.errors import HarnessError
from ..base.options import did_you_mean
from ..pipeline.measures import CUT
from ..runs.entries import SAMPLE, Area
from ..runs.results import Run
from ..study.choices import as_list
from ..study.coordinates import AXES, Coordinates, control_of, null_of
from ..study.files import singular_keys
from .declared import presentations_of
from .lines import Measure
from .names import Names
from .panels import DESCRIPTIONS

CHOOSABLE_AXES = tuple(axis for axis in AXES if axis not in ("seed", "stage"))


@dataclass(frozen=True)
class Selection:
    """Where nothing is named, everything is meant."""

    values: dict[str, list[Any]] = field(default_factory=dict)
    """For some axes, the labels or sizes to keep."""
    measures: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each metric to keep, the measures to show and their headings."""
    panels: list[Measure] = field(default_factory=list)
    """The measures that get a panel in the figures of curves."""
    guards: list[str] = field(default_factory=list)
    """Metrics that were not chosen, but that keep a copier or gibberish from being ranked."""
    has_stage_labels: bool = True

    @classmethod
    def read(cls, run: Run, measures: Any, panels: Any, places: dict[str, Any]) -> Self:
        """From the names that a user gave, each alone or in a list."""
        values = {}
        for axis, given in singular_keys(places).items():
            if axis not in CHOOSABLE_AXES:
                raise HarnessError(
                    f"An export cannot choose by {axis}. Choose by {', '.join(CHOOSABLE_AXES)}."
                )
            if names := as_list(given):
                values[axis] = [each for name in names for each in _values_named(run, axis, name)]
        for label in list(values.get("rearing", ())):
            values["rearing"] += [control_of(label), null_of(label)]
        offered = _Measures(run)
        drawn = [each for name in _split(panels) for each in offered.named(name)]
        shown = [each for name in _split(measures) for each in offered.named(name)]
        if drawn and not shown:
            shown = offered.usual
        kept = offered.by_metric([*shown, *drawn])
        return cls(values, kept, drawn, _guards(run, list(kept)))

    def for_sharing(self, run: Run) -> Self:
        """A stage may be called after its file, and that after a child. Age bands are safe."""
        stages = (stage for each in run.stored(*Area) for stage in each.entry.stages)
        if any(stage.label and stage.age_months is None for stage in stages):
            return replace(self, has_stage_labels=False)
        return self

    def has_place(self, at: Coordinates) -> bool:
        """The controls, and learners that heard the whole input, serve whichever are chosen."""
        return all(getattr(at, axis) in (None, *kept) for axis, kept in self.values.items())

    def has_metric(self, metric: str) -> bool:
        return not self.measures or metric in ("", SAMPLE, *self.measures, *self.guards)


class _Measures:
    """All that a run measured, under each name that a user may know it by."""

    def __init__(self, run: Run) -> None:
        self.folder, self.names = run.folder, Names(run)
        entries = [each.entry for each in run.stored(Area.METRICS)]
        measured = dict.fromkeys((row.metric, row.measure) for e in entries for row in e.rows)
        self.headings = {each: each[1] for each in measured if not each[1].endswith(CUT)}
        self.usual: list[Measure] = []
        """Those that a report shows unasked."""
        presentations = {e.metric: e.presentation for e in entries if e.presentation}
        for metric, presentation in presentations.items():
            own = {measure: measure for label, measure in self.headings if label == metric}
            # A metric of tables and figures alone stands here with an empty measure.
            for measure, heading in (presentation.headline or own or {"": ""}).items():
                self.headings[metric, measure] = heading
                self.usual.append((metric, measure))
        for measure, heading in DESCRIPTIONS.items():
            self.headings[SAMPLE, measure] = heading
            self.usual.append((SAMPLE, measure))

    def named(self, name: str) -> list[Measure]:
        """By its name in results.csv or by its heading. A metric's name means its usual ones."""
        of_metric = [
            each for each in self.usual if name in _spellings(self.names, "metric", each[0])
        ]
        alone = [each for each, heading in self.headings.items() if name in (each[1], heading)]
        if not (of_metric or alone):
            usual = list(dict.fromkeys(measure for _, measure in self.usual if measure))
            close = did_you_mean(name, [measure for _, measure in self.headings])
            raise HarnessError(
                f"{self.folder} has no measure {name!r}.{close} Choose a metric, or a measure of "
                f"its results.csv, such as {', '.join(usual)}."
            )
        return of_metric or alone

    def by_metric(self, measures: list[Measure]) -> dict[str, dict[str, str]]:
        grouped: dict[str, dict[str, str]] = {}
        for metric, measure in measures:
            grouped.setdefault(metric, {})[measure] = self.headings[metric, measure]
        return grouped


def _guards(run: Run, chosen: list[str]) -> list[str]:
    asked = {
        metric: {answer.question for answer in presentation.answers or ()}
        for metric, presentation in presentations_of(run).items()
    }
    if not any(asked.get(metric, set()) & {"nearness", "well-formedness"} for metric in chosen):
        return []
    others = (metric for metric in asked if metric not in chosen)
    return [metric for metric in others if asked[metric] & {"new sentences", "unknown words"}]


def _split(given: Any) -> list[str]:
    """A comma parts names, unless it parts a label's options."""
    names = []
    for each in map(str, as_list(given)):
        names += [each] if "=" in each else [name.strip() for name in each.split(",")]
    return list(filter(None, names))


def _values_named(run: Run, axis: str, name: Any) -> list[Any]:
    """A whole label means that one alone, and a plugin's name means all that are made from it."""
    names = Names(run)
    places = (each.entry.at for each in run.stored(Area.METRICS))
    values = [each for each in dict.fromkeys(getattr(at, axis) for at in places) if each]
    spelt = {value: _spellings(names, axis, str(value)) for value in values}
    whole = [value for value in values if str(name) in spelt[value][:-1]]
    if found := whole or [value for value in values if str(name) == spelt[value][-1]]:
        return found
    listed = " or ".join(names.public(axis, str(value)) for value in values)
    remedy = f"Choose {listed}" if values else "Leave that out"
    raise HarnessError(f"{run.folder} has no results for --{axis} {name}. {remedy}.")


def _spellings(names: Names, axis: str, label: str) -> list[str]:
    """From the fullest to the plugin's name."""
    public = names.public(axis, label)
    return [label, public, public.partition(":")[0]]
