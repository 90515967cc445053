"""What has come of one measure."""

import math
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from typing import Self

from ..base.errors import NotApplicable, Undefined
from ..stats.items import Mean

INPUT_UNKNOWN = "input unknown"
"""The note on a measure that assumes the input, for a model that learnt from another text."""


class Status(StrEnum):
    VALUE = "value"
    UNDEFINED = "undefined"
    NOT_APPLICABLE = "n/a"
    FAILED = "failed"
    OUTDATED = "outdated"


@dataclass(frozen=True)
class Result:
    status: Status
    value: int | float | None = None
    low: float | None = None
    high: float | None = None
    note: str = ""
    """Why there is no value, or what to know about it."""

    @classmethod
    def of(cls, given: float | Undefined) -> Self:
        """From what a metric returned."""
        if isinstance(given, NotApplicable):
            return cls(Status.NOT_APPLICABLE, note=f"n/a: {given}")
        if isinstance(given, Undefined):
            return cls(Status.UNDEFINED, note=str(given))
        if not math.isfinite(given):
            return cls(Status.UNDEFINED, note=f"the metric gave {given}")
        if isinstance(given, Mean) and given.low is not None and given.high is not None:
            return cls(Status.VALUE, float(given), float(given.low), float(given.high))
        return cls(Status.VALUE, given if type(given) is int else float(given))

    @property
    def number(self) -> Mean | Undefined:
        """As a metric would have returned it."""
        if self.value is None:
            return Undefined(self.note)
        return Mean(self.value, self.low, self.high)

    @classmethod
    def failed(cls, cause: str) -> Self:
        return cls(Status.FAILED, note=f"failed: {cause}")


def is_measurable(given: object) -> bool:
    """Whether `Result.of` takes it. numpy's and torch's scalars count as numbers."""
    return isinstance(given, Real | Undefined) or (
        hasattr(given, "__float__") and getattr(given, "ndim", 0) == 0
    )
