"""A test's items, with the scores of two samples side by side."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .library import Library
from .settings import Entry

ORDERS = {"either": "either leads", "first": "the first leads", "second": "the second leads"}
"""Which items come at the top."""
_ITEM, _GROUP = "item", "paradigm"
_PREFERRED_SCORES = ("margin", "log_probability")
_BESIDE = ("control", "null")


@dataclass(frozen=True)
class Scorer:
    """A sample or, in a rearing's experiment, a learner whose scores are stored with it."""

    entry: Entry
    role: str = ""
    """`control` or `null`, in which the names of its columns end."""

    @property
    def name(self) -> str:
        return f"{self.role} of {self.entry.name}" if self.role else self.entry.name

    @property
    def title(self) -> str:
        return f"the {self.role} of {self.entry.owner}" if self.role else self.entry.title


def scorers_of(library: Library, entry: Entry, metric: str) -> list[Scorer]:
    if not (entry.sample.at.rearing and entry.sample.best):
        return [Scorer(entry)]
    columns = _stored_items(library, entry, metric).column_names
    roles = [role for role in _BESIDE if any(name.endswith(f"_{role}") for name in columns)]
    return [Scorer(entry, role) for role in ("", *roles)]


def items_of(library: Library, scorer: Scorer, metric: str) -> pa.Table:
    """With its own scores, and without the columns that say whose they are."""
    stored = _stored_items(library, scorer.entry, metric)
    columns = {name: stored[name] for name in stored.column_names}
    for name in stored.column_names:
        plain, _, role = name.rpartition("_")
        if role in _BESIDE and plain in columns:
            scores = columns.pop(name)
            if role == scorer.role:
                columns[plain] = scores
    return pa.table(columns)


def _stored_items(library: Library, entry: Entry, metric: str) -> pa.Table:
    def read() -> pa.Table:
        at = entry.sample.at
        stage = "best" if entry.sample.best else at.stage
        frame = library.run.items(metric, **at.given() | {"rearing": at.rearing, "stage": stage})
        whose = [*vars(at), "words_seen", "age_months", "best", "metric"]
        own = frame.drop(columns=whose, errors="ignore")
        return pa.Table.from_pandas(own, preserve_index=False)

    return library.memory.get(("items", entry, metric), read, lambda table: table.nbytes)


def scores_in(first: pa.Table, second: pa.Table) -> list[str]:
    """The columns by which the two can be compared, the most telling first."""
    names = [
        column.name
        for column in first.schema
        if pa.types.is_floating(column.type) and column.name in second.column_names
    ]
    return sorted(names, key=lambda name: name not in _PREFERRED_SCORES)


def groups_in(items: pa.Table) -> list[str]:
    """The test's paradigms, if it has any."""
    if _GROUP not in items.column_names:
        return []
    return sorted(items[_GROUP].cast(pa.string()).drop_null().unique().to_pylist())


def is_pseudo(items: pa.Table) -> bool:
    """Whether the scores are a masked model's, and so no probabilities."""
    return "pseudo" in items.column_names and True in items["pseudo"].unique().to_pylist()


@dataclass(frozen=True)
class Differences:
    """Of the items that both samples scored."""

    items: pa.Table
    first: NDArray[np.float64]
    second: NDArray[np.float64]

    @classmethod
    def of(cls, first: pa.Table, second: pa.Table, score: str, group: str) -> Self:
        if group:
            first = first.filter(pc.equal(first[_GROUP].cast(pa.string()), group))
        theirs = second[score].take(pc.index_in(first[_ITEM], value_set=second[_ITEM]))
        scores = [np.asarray(each.to_numpy(), float) for each in (first[score], theirs)]
        both = ~np.isnan(scores[0]) & ~np.isnan(scores[1])
        return cls(first.filter(both), scores[0][both], scores[1][both])

    def __len__(self) -> int:
        return len(self.first)

    @property
    def gaps(self) -> NDArray[np.float64]:
        """The first's score minus the second's. Two scores of minus infinity are level."""
        differ = self.first != self.second
        return np.subtract(self.first, self.second, out=np.zeros(len(self)), where=differ)

    def rows(self, order: str, part: slice) -> list[tuple[dict[str, Any], float, float, float]]:
        """Each item's texts, its two scores and their difference."""
        gaps = self.gaps
        keys = {"either": -np.abs(gaps), "first": -gaps, "second": gaps}
        chosen = np.argsort(keys[order], kind="stable")[part]
        texts = [each.name for each in self.items.schema if _is_text(each) and each.name != _ITEM]
        texts.sort(key=lambda name: name == _GROUP)  # after the sentences
        items = self.items.select(texts or [_ITEM]).take(chosen).to_pylist()
        return list(zip(items, self.first[chosen], self.second[chosen], gaps[chosen], strict=True))


def _is_text(column: pa.Field) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))
