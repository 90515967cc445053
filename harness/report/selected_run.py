"""A run as an export sees it, with only what the user chose."""

from collections.abc import Iterator
from dataclasses import replace

from ..base.errors import HarnessError
from ..plugin.model import Stage
from ..runs.entries import SAMPLE, Area, Entry
from ..runs.manifest import RunRecord
from ..runs.reading import Stored
from ..runs.results import Run
from ..study.choices import KINDS
from ..study.coordinates import Coordinates
from .panels import DESCRIPTIONS
from .selection import Selection

_NO_COLUMNS = {"": ""}
"""A headline that names no measure. An empty one would stand for all of them."""


class SelectedRun(Run):
    """A run as if it held no more than the selection. Its overview has to be drawn anew."""

    def __init__(self, whole: Run, selection: Selection) -> None:
        self.whole, self.selection = whole, selection
        self.folder, self.failures = whole.folder, whole.failures
        self.runs = [self._record(each) for each in whole.runs]
        self.overview: list[Stored] = []
        kept = [each for each in whole.stored(*Area, outdated=True) if self._keeps(each.entry)]
        self._kept = [replace(each, entry=self._narrowed(each.entry)) for each in kept]
        if not any(each.entry.at.model for each in self.stored(Area.METRICS)):
            raise HarnessError(f"{whole.folder} has no result that fits all of that. Choose more.")

    def stored(self, *areas: Area, outdated: bool = False) -> list[Stored]:
        inside = (each for each in [*self._kept, *self.overview] if each.entry.area in areas)
        return [each for each in inside if outdated or self.is_current(each)]

    def _keeps(self, entry: Entry) -> bool:
        if entry.area is Area.OVERVIEW:
            return False
        places = [entry.at]
        if entry.area is Area.COMPARISONS:
            places += self._compared_in(entry)
        has_places = all(map(self.selection.has_place, places))
        return has_places and self.selection.has_metric(entry.metric)

    def _compared_in(self, comparison: Entry) -> Iterator[Coordinates]:
        for entry in (each.entry for each in self.whole.stored(Area.METRICS)):
            is_inside = entry.at.only(comparison.at.given()) == comparison.at
            if is_inside and entry.metric == comparison.metric and not entry.at.reference:
                yield entry.at

    def _narrowed(self, entry: Entry) -> Entry:
        measures = self.selection.measures
        if not self.selection.has_stage_labels:
            entry = replace(entry, stages=list(map(_unlabelled, entry.stages)))
        if entry.metric in self.selection.guards:
            bare = entry.presentation and replace(
                entry.presentation, headline=_NO_COLUMNS, legend=""
            )
            return replace(entry, presentation=bare, tables=[], figures=[], statements=[])
        if measures and entry.metric == SAMPLE:
            hidden = DESCRIPTIONS.keys() - measures.get(SAMPLE, {}).keys()
            return replace(entry, rows=[row for row in entry.rows if row.measure not in hidden])
        if measures and entry.presentation:
            shown = replace(entry.presentation, headline=measures[entry.metric])
            return replace(entry, presentation=shown)
        return entry

    def chosen_rank(self, axis: str, label: str) -> int:
        chosen = (
            self.selection.measures if axis == "metric" else self.selection.values.get(axis, ())
        )
        return [*chosen, label].index(label)

    def _record(self, run: RunRecord) -> RunRecord:
        study = dict(run.study)
        for axis, kept in self.selection.values.items():
            if axis in KINDS:
                study[axis] = [each for each in study.get(axis, ()) if each["label"] in kept]
        return replace(run, study=study)


def _unlabelled(stage: Stage) -> Stage:
    return replace(stage, label="") if stage.age_months is None else stage
