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
    def column(self) -> str:
        """Its key in a row of `Results.summary`."""
        return self.name.lower()

    @property
    def label(self) -> str:
        return self.column.replace("_", " ")


def shown_outcomes(summary: list[dict[str, Any]]) -> list[Outcome]:
    """For a table or a plot of `Results.summary`: the usual three, and any other that occurred."""
    usual = (Outcome.CONVERGED, Outcome.SUPERSET, Outcome.STUCK)
    return [each for each in Outcome if each in usual or any(row[each.column] for row in summary)]
