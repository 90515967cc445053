"""Differences between two learners, item by item."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ..stats.items import Mean
from .items import ITEM
from .sample import Series

if TYPE_CHECKING:
    from pandas import DataFrame

Column = Callable[["DataFrame"], Any]
"""Gives a number for each row of a sample's items."""


class _Learner(NamedTuple):
    corpus: str
    parser: str
    model: str
    rearing: str

    @property
    def title(self) -> str:
        return f"{self.model}, reared {self.rearing}" if self.rearing else self.model


@dataclass(frozen=True)
class Paired:
    """Two learners at their best stages, on the items that both were given under the same seed."""

    labels: dict[str, str]
    """For a table's row: `first`, `second`, and the corpus and parser if the study has several."""
    seeds: int
    first: "DataFrame"
    second: "DataFrame"
    """Row for row, the same items as `first`. An item has a row for each seed that had it."""

    @classmethod
    def among(cls, study: Sequence[Series]) -> list[Self]:
        """Each two models that were reared alike, and each two rearings of one model."""
        learners: dict[_Learner, dict[int, DataFrame]] = defaultdict(dict)
        for series in study:
            if (items := series.best.items) is not None:
                learner = _Learner(series.corpus, series.parser, series.model, series.rearing)
                learners[learner][series.seed] = items.set_index(ITEM)
        varying = [
            axis
            for axis in ("corpus", "parser")
            if len({getattr(learner, axis) for learner in learners}) > 1
        ]
        found = []
        for second, first in combinations(learners, 2):  # a later one is set against an earlier
            is_alike = (first.corpus, first.parser) == (second.corpus, second.parser)
            if is_alike and (first.model == second.model or first.rearing == second.rearing):
                labels = {axis: getattr(first, axis) for axis in varying}
                labels |= {"first": first.title, "second": second.title}
                if paired := cls._of(labels, learners[first], learners[second]):
                    found.append(paired)
        return found

    @classmethod
    def _of(
        cls, labels: dict[str, str], first: dict[int, "DataFrame"], second: dict[int, "DataFrame"]
    ) -> Self | None:
        from pandas import concat

        seeds = [seed for seed in first if seed in second]
        aligned = [first[seed].align(second[seed], join="inner", axis=0) for seed in seeds]
        aligned = [(ours, theirs) for ours, theirs in aligned if len(ours)]
        if not aligned:
            return None
        ours, theirs = (concat(side).reset_index() for side in zip(*aligned, strict=True))
        return cls(labels, len(aligned), ours, theirs)

    @property
    def items(self) -> int:
        """How many distinct ones."""
        return int(self.first[ITEM].nunique())

    def by(self, column: str) -> dict[Any, Self]:
        """The same for each value of a column, such as each paradigm."""
        return {
            value: replace(self, first=rows, second=self.second.loc[rows.index])
            for value, rows in self.first.groupby(column, sort=False)
        }

    def difference(self, amount: Column, size: Column | None = None) -> Mean:
        """The first learner's sum of `amount` minus the second's, over the sum of `size`."""
        gaps = amount(self.first) - amount(self.second)
        return Mean.of_repeated(self.first[ITEM], gaps, size(self.first) if size else 1)
