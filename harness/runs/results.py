"""Reading a run's folder."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError
from ..base.files import read_versioned
from ..base.folders import MANIFEST
from ..engine.fingerprints import content_digest
from ..study.settings import RUN_FORMAT

if TYPE_CHECKING:
    from pandas import DataFrame

ENTRY = "entry.json"
COLUMNS = (
    *("corpus", "model", "seed", "stage", "words_seen"),
    *("parser", "metric", "measure", "value", "note", "best"),
)
SAMPLE = "sample"
"""The metric under which the core describes each sample."""
CUT = "_at_held_out_size"
FAILED = "failed: "
EARLIER = "measured against an earlier input, counting rule or version of a plugin"

Row = dict[str, Any]


@dataclass(frozen=True)
class Stored:
    """An entry of the folder."""

    folder: Path
    record: dict[str, Any]

    @property
    def labels(self) -> dict[str, Any]:
        return dict(self.record["labels"])

    def rows_of(self, table: dict[str, Any], limit: int | None = None) -> list[Row]:
        import pyarrow.parquet as pq

        return list(
            pq.ParquetFile(self.folder / f"{table['file']}.parquet").read()[:limit].to_pylist()
        )


class Run:
    """A run's results. They are read from its folder alone, never from the cache."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        if not (self.folder / MANIFEST).is_file():
            raise HarnessError(f"{folder}: not a run's folder. Give the one that `run` printed.")
        self.runs: list[dict[str, Any]] = read_versioned(self.folder / MANIFEST, RUN_FORMAT)["runs"]
        """The manifest of each run into this folder, the latest last."""
        if not self.runs:
            raise HarnessError(f"{folder}: the run has not finished. Run its command again.")

    @cached_property
    def results(self) -> "DataFrame":
        """The rows of `results.csv`."""
        from pandas import DataFrame

        whole = dict.fromkeys(("seed", "stage", "words_seen"), "Int64")
        frame = DataFrame(self.rows, columns=COLUMNS)
        return frame.astype({**whole, "value": float, "best": "boolean"})

    @cached_property
    def rows(self) -> list[Row]:
        rows = []
        for entry in self._measured:
            current = self._is_current(entry)
            for stored in entry.record["rows"]:
                row = {column: stored.get(column) for column in COLUMNS}
                if not current:
                    row["note"] = "; ".join(filter(None, [EARLIER, row["note"]]))
                rows.append(row)
        return rows

    @cached_property
    def entries(self) -> list[Stored]:
        """The measures that can be read beside the folder's controls."""
        return list(filter(self._is_current, self._measured))

    @property
    def failures(self) -> list[str]:
        """Each distinct cause of a failed step in the latest run."""
        return list(self.runs[-1]["failures"])

    @property
    def outdated(self) -> list[str]:
        """The models and metrics whose rows were measured against controls since replaced."""
        entries = (entry.labels for entry in self._measured if not self._is_current(entry))
        return list(dict.fromkeys(labels.get("model", labels["metric"]) for labels in entries))

    def table(self, name: str) -> "DataFrame":
        """Every metric's table of that name, stacked, with columns that say whose rows they are."""
        from pandas import DataFrame

        found = [(e, table) for e in self.entries for table in e.record.get("tables", ())]
        names = sorted({table["name"] for _, table in found})
        if name not in names:
            raise HarnessError(f"{self.folder} has no table {name!r}. It has {', '.join(names)}.")
        return DataFrame(
            {**entry.labels, **({"sample": table["sample"]} if table["sample"] else {}), **row}
            for entry, table in found
            if table["name"] == name
            for row in entry.rows_of(table)
        )

    def study_to_repeat(self) -> dict[str, Any]:
        """The latest run's settings, with a warning for each input that is no longer the same."""
        for name, expected in self.runs[-1]["inputs"].items():
            if Path(name).exists() and content_digest(Path(name)) != expected:
                logging.getLogger("harness").warning(f"{name} has changed since that run.")
        return dict(self.runs[-1]["study"])

    def plugin(self, kind: str, label: str) -> dict[str, Any]:
        """What the latest run that named a plugin recorded of it."""
        return dict(self.run_with(kind, label)["plugins"][kind].get(label, {}))

    def run_with(self, kind: str, label: str) -> dict[str, Any]:
        return next(
            (run for run in self.runs[::-1] if label in run["plugins"][kind]), self.runs[-1]
        )

    def stored(self, pattern: str) -> Iterator[Stored]:
        for path in sorted(self.folder.glob(f"{pattern}/{ENTRY}")):
            yield Stored(path.parent, read_versioned(path, RUN_FORMAT))

    @cached_property
    def _measured(self) -> list[Stored]:
        """In the order in which the user first named things."""
        order: dict[tuple[str, Any], int] = {}
        for run in self.runs:
            for kind in ("corpus", "parser", "metric", "model"):
                for each in run["study"][kind]:
                    order.setdefault((kind, each["label"]), len(order))

        def place(entry: Stored) -> tuple[Any, ...]:
            labels, kinds = entry.labels, ("corpus", "parser", "metric", "model")
            ranks = (order.get((kind, labels.get(kind)), len(order)) for kind in kinds)
            return (*ranks, labels.get("seed", 0))

        return sorted([*self.stored("metrics/*/*/*/*"), *self.stored("comparisons/*")], key=place)

    @cached_property
    def _bases(self) -> set[str]:
        described = (entry for entry in self._measured if "examples" in entry.record)
        return {entry.record["bases"][0] for entry in described if "model" not in entry.labels}

    def _is_current(self, entry: Stored) -> bool:
        """Whether it rests on the folder's present controls, and the latest code of its plugins."""
        return self._bases.issuperset(entry.record["bases"]) and all(
            self.plugin(kind, label).get("fingerprint") == fingerprint
            for kind, label, fingerprint in entry.record["made_by"]
        )
