"""A run's results, read from its folder."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError
from ..catenae.rules import Rules
from ..plugin.results import Status
from ..study.coordinates import AXES, Coordinates
from ..study.files import read_manifest
from ..study.settings import Sampling
from .entries import Area, Row
from .ingredients import on_corpus
from .items import as_frame, find_items
from .manifest import PluginRecord, RunRecord
from .reading import Stored, read_entries, read_runs
from .samples import RunSample, all_samples, find_sample

if TYPE_CHECKING:
    from pandas import DataFrame

# New columns go at the end, where no program that counts columns will miss one.
_FIRST_COLUMNS = (
    *("corpus", "model", "seed", "stage", "words_seen"),
    *("parser", "metric", "measure", "value", "note", "best"),
)
COLUMNS = tuple(dict.fromkeys([*_FIRST_COLUMNS, *AXES, "age_months", "low", "high", "status"]))
EARLIER = "measured against an earlier input, setting, training, or version of harness or a plugin"

_MEASURED = (Area.METRICS, Area.SAMPLES, Area.COMPARISONS)
_TYPES = {
    **dict.fromkeys(("words", "seed", "stage", "words_seen"), "Int64"),
    **dict.fromkeys(("value", "low", "high", "age_months"), "float"),
    "best": "boolean",
}


class Run:
    """A run's results. They are read from its folder alone, never from the cache.

    `harness.Run(folder)` opens one. `folder` is its path, and `failures` lists each distinct cause
    of a failed step in the latest run.
    """

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        read_manifest(self.folder)
        self.runs = read_runs(self.folder)
        """The record of each run into this folder, the latest last."""
        self.failures = list(self.runs[-1].failures)
        """Each distinct cause of a failed step in the latest run."""

    @cached_property
    def results(self) -> "DataFrame":
        """The rows of `results.csv`, as a pandas data frame."""
        from pandas import DataFrame

        return DataFrame(self.rows, columns=COLUMNS).astype(_TYPES)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The same as a list of dictionaries."""
        measured = self.stored(*_MEASURED, outdated=True)
        seeds = {each.entry.at.seed for each in measured} - {None}
        rows = []
        for each in measured:
            for row in each.entry.rows:
                if len(seeds) == 1 and not each.entry.at.model:  # every seed has these controls
                    row = replace(row, at=row.at.without("seed"))
                rows.append(_flat(row if self.is_current(each) else _outdated(row)))
        return rows

    def table(self, name: str, **coordinates: Any) -> "DataFrame":
        """Every metric's table of that name, stacked, with columns that say whose rows they are.

        With coordinates, such as `model` and `seed`, only the tables that have those values.
        """
        from pandas import DataFrame, concat

        found = [(each, table) for each in self.entries for table in each.entry.tables]
        names = sorted({table.name for _, table in found})
        if name not in names:
            raise HarnessError(f"{self.folder} has no table {name!r}. It has {', '.join(names)}.")
        frames = []
        for each, table in found:
            if table.name == name and coordinates.items() <= vars(each.entry.at).items():
                whose = {**each.entry.at.given(), "metric": each.entry.metric}
                if table.sample:
                    whose["sample"] = table.sample
                own = each.read(table).to_pandas()
                frames.append(DataFrame(whose | dict(own.items())))
        return concat(frames, ignore_index=True).infer_objects() if frames else DataFrame()

    def items(self, metric: str, **coordinates: Any) -> "DataFrame":
        """A metric's row for each item, stage and seed, after the columns that say whose it is.

        Coordinates, as for `sample`, keep only some of the rows. `stage` may be `"best"`.
        """
        found = find_items(self.folder, self.entries, metric, coordinates)
        return as_frame(each.load() for each in found)

    def sample(self, **coordinates: Any) -> RunSample:
        """One stage, control, input or reference, with its text, trees, catenae and space.

        Name it by columns of `results.csv`, such as `model`, `stage`, `seed` and `words`. Leave
        out any on which the run has one value. With no `stage`, it is the best.
        """
        return find_sample(self.folder, self.stored(*Area), coordinates)

    def samples(self) -> list[RunSample]:
        """Every stage, and then every input, control and reference. `at` says which each is."""
        return all_samples(self.folder, self.stored(*Area))

    @cached_property
    def entries(self) -> list[Stored]:
        return self.stored(*_MEASURED)

    @property
    def outdated(self) -> list[str]:
        measured = self.stored(*_MEASURED, outdated=True)
        entries = [each.entry for each in measured if each.entry.rows and not self.is_current(each)]
        named = [entry for entry in entries if entry.at.model or entry.area is not Area.SAMPLES]
        return list(dict.fromkeys(entry.at.model or entry.metric for entry in named))

    def stored(self, *areas: Area, outdated: bool = False) -> list[Stored]:
        inside = (each for each in self._stored if each.entry.area in areas)
        return [each for each in inside if outdated or self.is_current(each)]

    def is_current(self, stored: Stored) -> bool:
        return stored.entry.ingredients.items() <= self._latest_ingredients.items()

    def chosen_rank(self, axis: str, label: str) -> int:
        """Where a model or a metric comes in a selection. A whole run puts none first."""
        return 0

    def plugin(self, setting: str, label: str) -> PluginRecord | None:
        return self.run_with(setting, label).plugins.get(setting, {}).get(label)

    def settings_on(self, corpus: str) -> dict[str, Any]:
        """A later run changes only the settings that its own steps used."""
        settings = dict(self.run_with("corpus", corpus).study)
        for run in self.runs:
            for group in (Rules, Sampling):
                if on_corpus("settings", group.__name__, corpus) in run.ingredients:
                    settings |= {name: run.study[name] for name in group.model_fields}
        return settings

    def run_with(self, setting: str, label: str) -> RunRecord:
        using = (run for run in reversed(self.runs) if label in run.plugins.get(setting, ()))
        return next(using, self.runs[-1])

    @cached_property
    def _latest_ingredients(self) -> dict[str, str]:
        return {name: value for run in self.runs for name, value in run.ingredients.items()}

    @cached_property
    def _stored(self) -> list[Stored]:
        """In the order in which the user first named things, and then the controls."""
        ranks: dict[tuple[str, Any], int] = {}
        for run in self.runs:
            for setting, given in run.study.items():
                for each in given if isinstance(given, list) else ():
                    if isinstance(each, dict):
                        ranks.setdefault((setting, each["label"]), len(ranks))

        def rank(axis: str, value: Any) -> int:
            if isinstance(value, int):
                return value
            comes_last = axis in ("corpus", "model")  # the comparisons, and the controls
            return ranks.get((axis, value), len(ranks) if comes_last else -1)

        def ranked(at: Coordinates, axes: Iterable[str]) -> list[int]:
            return [rank(axis, getattr(at, axis)) for axis in axes]

        def place(stored: Stored) -> list[int]:
            at, metric = stored.entry.at, ranks.get(("metric", stored.entry.metric), len(ranks))
            learner = ("model", "seed", "stage")
            setting = (axis for axis in AXES if axis not in learner)
            return [*ranked(at, setting), metric, *ranked(at, learner)]

        return sorted(read_entries(self.folder), key=place)


def _outdated(row: Row) -> Row:
    note = "; ".join(filter(None, [EARLIER, row.result.note]))
    return replace(row, result=replace(row.result, status=Status.OUTDATED, note=note))


def _flat(row: Row) -> dict[str, Any]:
    cells = {**vars(row.at), **vars(row), **vars(row.result), "status": str(row.result.status)}
    return {column: cells[column] for column in COLUMNS}
