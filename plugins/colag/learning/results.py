"""What came of a simulation."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from harness.helpers.commands import as_csv
from harness.helpers.files import replacing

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
            **{each.name.lower(): int(counts[each]) / self.outcomes.size for each in Outcome},
            "mean": float(costs.mean()) if len(costs) else None,
            "p99": int(costs[(99 * len(costs) - 1) // 100]) if len(costs) else None,
            "sentences": int(self.costs.sum(dtype=np.int64)),
        }


@dataclass(frozen=True)
class Results:
    targets: list[int]
    trials: dict[str, Trials]
    """By learner."""

    def summary(self) -> list[Row]:
        """A row for each learner, over all targets.

        It has the share of each outcome, the `mean` and `p99` cost of the converged trials (None
        if there are none), and the `sentences` consumed by all trials.
        """
        return [{"learner": name, **own.summary()} for name, own in self.trials.items()]

    def by_target(self) -> list[Row]:
        """The same for each learner and target."""
        return [
            {"learner": name, "target": target, **Trials(outcomes, costs).summary()}
            for name, own in self.trials.items()
            for target, outcomes, costs in zip(self.targets, *own, strict=True)
        ]

    def save(self, folder: Path | str) -> None:
        """Write `summary.csv`, `targets.csv`, and the plots `outcomes` and `costs`."""
        folder, summary = Path(folder), self.summary()
        for name, rows in (("summary", summary), ("targets", self.by_target())):
            with replacing(folder / f"{name}.csv") as partial:
                partial.write_bytes(as_csv(rows))
        outcome_figure(summary).save(folder)
        cost_figure({name: own.converged_costs() for name, own in self.trials.items()}).save(folder)
