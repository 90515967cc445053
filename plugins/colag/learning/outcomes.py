"""How a trial can end."""

from enum import IntEnum
from typing import Any


class Outcome(IntEnum):
    CONVERGED = 1
    """On the target, or on a grammar with the same language."""
    SUPERSET = 2
    """On a larger language, where no error can occur again."""
    STUCK = 3
    """On a grammar from which no input leads to either of those."""
    WRONG = 4
    """With weights that round to an invalid grammar, or to one that lacks a target sentence."""
    CUT_OFF = 5
    """At the limit on sentences."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


def shown_outcomes(summary: list[dict[str, Any]]) -> list[Outcome]:
    """For a table or a plot of `Results.summary`: the usual three, and any other that occurred."""
    return [o for o in Outcome if o <= Outcome.STUCK or any(r[o.name.lower()] for r in summary)]
