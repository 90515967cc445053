"""What came of a simulation."""

import math
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

import harness
from harness.helpers.commands import as_csv
from harness.helpers.files import refuse_to_replace, write_keeping_older
from harness.helpers.text import public_labels

from ..generator.grammar_sets import Array
from .figures import cost_figure, outcome_figure
from .outcomes import Outcome

Row = dict[str, Any]


class Trials(NamedTuple):
    """One learner's, with a row for each target and a column for each trial."""

    outcomes: Array
    costs: Array
    """The sentences consumed, up to and including the one that ended the trial."""

    def converged_costs(self) -> Array:
        """In rising order."""
        return np.sort(self.costs[self.outcomes == Outcome.CONVERGED])

    def summary(self) -> Row:
        counts = np.bincount(self.outcomes.ravel(), minlength=len(Outcome) + 1)
        costs = self.converged_costs()
        return {
            "trials": self.outcomes.size,
            **{each.column: int(counts[each]) / self.outcomes.size for each in Outcome},
            "mean": float(costs.mean()) if len(costs) else None,
            "p99": int(costs[math.ceil(99 * len(costs) / 100) - 1]) if len(costs) else None,
            "sentences": int(self.costs.sum(dtype=np.int64)),
        }


@dataclass(frozen=True)
class Results:
    targets: list[int]
    trials: dict[str, Trials]
    """By learner, as it was typed."""
    inputs: tuple[Path, ...] = ()
    """The files that the learners' options name."""

    def summary(self) -> list[Row]:
        """A row for each learner, over all targets.

        It has the share of each outcome, the `mean` and `p99` cost of the converged trials (None
        if there are none), and the `sentences` consumed by all trials.
        """
        return [{"learner": name, **own.summary()} for name, own in self._by_name().items()]

    def by_target(self) -> list[Row]:
        """The same for each learner and target."""
        return [
            {"learner": name, "target": target, **Trials(outcomes, costs).summary()}
            for name, own in self._by_name().items()
            for target, outcomes, costs in zip(self.targets, *own, strict=True)
        ]

    def save(self, folder: Path | str) -> None:
        """Write `summary.csv`, `targets.csv`, and the plots `outcomes` and `costs`.

        A different file of the same name moves to `superseded/` first.
        """
        folder, files = Path(folder), self._files()
        for name in files:
            try:
                refuse_to_replace(folder / name, self.inputs)
            except harness.HarnessError:  # its remedy names a flag that `simulate` lacks
                raise harness.HarnessError(
                    f"{folder / name} is a learner's input. Write to another folder."
                ) from None
        for name, content in files.items():
            write_keeping_older(folder, name, content)

    def _files(self) -> dict[str, bytes]:
        summary = self.summary()
        costs = {name: own.converged_costs() for name, own in self._by_name().items()}
        with TemporaryDirectory() as scratch:
            outcome_figure(summary).save(Path(scratch))
            cost_figure(costs).save(Path(scratch))
            plots = {path.name: path.read_bytes() for path in Path(scratch).iterdir()}
        return {"summary.csv": as_csv(summary), "targets.csv": as_csv(self.by_target()), **plots}

    def _by_name(self) -> dict[str, Trials]:
        """Under names that can be shared: without folders, and numbered if that makes two alike."""
        names = public_labels(self.trials)
        return {names[label]: own for label, own in self.trials.items()}
