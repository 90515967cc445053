"""A catena's rows in the table of minimal pairs that the metric `abstraction` writes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import harness

from .library import Library
from .settings import HELD_OUT, INPUT, Entry

if TYPE_CHECKING:
    from pandas import DataFrame

_TABLE = "minimal-pairs"
_VERDICTS = {"above": "apart", "below": "together"}


@dataclass(frozen=True)
class Pair:
    specific: str
    abstract: str
    cosines: list[float]
    """One for each of `Pairs.samples`, NaN where that sample lacks a member."""
    shift: float | None
    null: float | None
    moved: str
    """Empty if the shift is within the null's range."""


@dataclass(frozen=True)
class Pairs:
    samples: list[str]
    rows: list[Pair]
    """The largest shift first."""
    stages: list[str]
    """Between which the shift is taken, if there is one."""
    in_table: int


def pairs_with(catena: str, library: Library, stages: list[Entry]) -> Pairs:
    """`stages` are one learner's."""
    table = library.memory.get(
        ("pairs", stages[0]),
        lambda: _table(library, stages[0]),
        lambda table: int(table.memory_usage(deep=True).sum()),
    )
    titles = {f"stage {entry.sample.name}": entry.step for entry in stages}
    titles |= {HELD_OUT: HELD_OUT, INPUT: INPUT}
    samples = [name for name in titles if name in table]
    own = table[(table["cat1"] == catena) | (table["cat2"] == catena)]
    rows = [
        Pair(
            specific=row["cat1"],
            abstract=row["cat2"],
            cosines=[row[name] for name in samples],
            shift=row.get("shift"),
            null=row.get("null"),
            moved=_VERDICTS.get(row.get("outside null"), ""),
        )
        for row in own.to_dict("records")
    ]
    between = _shift_stages(library, stages[0], table["metric"].iloc[0])
    return Pairs(
        samples=[titles[name] for name in samples],
        rows=rows,
        stages=[titles[f"stage {number}"] for number in between],
        in_table=len(table),
    )


def _table(library: Library, stage: Entry) -> "DataFrame":
    lacking = library.remedies.for_pairs(stage.owner)
    try:
        table = library.run.table(_TABLE, **vars(stage.sample.at.without("stage")))
    except harness.HarnessError:  # no learner has one
        raise lacking from None
    if table.empty:
        raise lacking
    # The metric may have run several times, with other options.
    own = table[table["metric"] == table["metric"].iloc[0]]
    return own.drop(columns=list(stage.sample.at.without("stage").given()))


def _shift_stages(library: Library, stage: Entry, metric: str) -> list[int]:
    at = stage.sample.at
    axes = ("corpus", "words", "rearing", "parser", "model", "seed")
    whose = {axis: getattr(at, axis) for axis in axes} | {"metric": metric}
    own = (row for row in library.run.rows if whose.items() <= row.items())
    values = {row["measure"]: row["value"] for row in own}
    if values.get("first_stage") is None:
        return []
    return [int(values["first_stage"]), int(values["last_stage"])]
