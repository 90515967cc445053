"""A line of a table: one stage, control or input, over all its seeds."""

import statistics
from collections import defaultdict
from collections.abc import Iterable

from ..plugin.results import Result, Status
from ..runs.entries import Row
from .cells import Estimate

Measure = tuple[str, str]
"""A metric's label and one of its measures."""

_ALIKE = 1.1  # the greatest ratio of words seen between two seeds' stages that are one stage


class Line:
    def __init__(self, model: str, rows: Iterable[Row], label: str = "") -> None:
        self.model, self.label = model, label
        self.rows: dict[Measure, list[Row]] = defaultdict(list)
        for row in rows:
            self.rows[row.metric, row.measure].append(row)
        every = [row for own in self.rows.values() for row in own]
        numbers = sorted({row.at.stage for row in every if row.at.stage})
        self.stage = "/".join(map(str, numbers))
        """Its number, or its numbers if the seeds differ in that. Empty if it is no stage."""
        self.is_best = any(row.best for row in every)
        seen = {row.at.seed: row.words_seen for row in every if row.words_seen is not None}
        self.words_seen = round(statistics.fmean(seen.values())) if seen else None
        self.seeds = {row.at.seed for row in every}
        ages = {row.at.seed: row.age_months for row in every if row.age_months is not None}
        self.age_months = statistics.fmean(ages.values()) if ages else None
        self.has_age = bool(ages)
        self._excuses = _excuses(every)

    def __getitem__(self, measure: Measure) -> Estimate | None:
        """None if it was not measured."""
        rows = self.rows.get(measure, [])
        results = [row.result for row in rows]
        measured = {row.at.seed for row in rows}
        for seed, excuse in self._excuses.get(measure[0], {}).items():
            if seed not in measured:
                results.append(excuse)
        return Estimate.of(results) if results else None

    def by_seed(self, measure: Measure) -> dict[int, float]:
        values = ((row.at.seed, row.result.value) for row in self.rows.get(measure, ()))
        return {seed: value for seed, value in values if seed is not None and value is not None}


def _excuses(rows: list[Row]) -> dict[str, dict[int | None, Result]]:
    """By metric and seed, why a metric failed or gave no value. It is stored under one measure."""
    results: dict[tuple[str, int | None], list[Result]] = defaultdict(list)
    for row in rows:
        results[row.metric, row.at.seed].append(row.result)
    excuses: dict[str, dict[int | None, Result]] = defaultdict(dict)
    for (metric, seed), own in results.items():
        failed = [each for each in own if each.status is Status.FAILED]
        if failed or all(each.value is None for each in own):
            excuses[metric][seed] = (failed or own)[0]
    return excuses


def rows_by_stage(rows: list[Row]) -> list[list[Row]]:
    """One model's rows, with the seeds' like stages together.

    Their numbers may differ, since a best snapshot may be added between the regular ones. So may
    their words seen, since each seed has its own input.
    """
    stages: dict[tuple[int | None, int], list[Row]] = defaultdict(list)
    for row in rows:
        if row.at.stage:
            stages[row.at.seed, row.at.stage].append(row)
    shapes: dict[int | None, set[tuple[int, bool | None]]] = defaultdict(set)
    for (seed, number), own in stages.items():
        shapes[seed].add((number, own[0].best))
    are_numbered_alike = len({frozenset(shape) for shape in shapes.values()}) == 1
    if are_numbered_alike or any(own[0].words_seen is None for own in stages.values()):
        numbers = sorted({number for _, number in stages})
        return [[row for row in rows if row.at.stage == number] for number in numbers]
    groups: list[list[Row]] = []
    for own in sorted(stages.values(), key=lambda own: (own[0].words_seen, own[0].at.stage)):
        if groups and _belongs_with(own[0], groups[-1]):
            groups[-1] += own
        else:
            groups.append(list(own))
    return groups


def _belongs_with(row: Row, group: list[Row]) -> bool:
    is_near = (row.words_seen or 0) <= _ALIKE * (group[0].words_seen or 0)
    return is_near and all(other.at.seed != row.at.seed for other in group)
