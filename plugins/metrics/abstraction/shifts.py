"""The shifts of one model's minimal pairs, beside their null."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness import Sample, Undefined

from .statistics import Array, Curve, binned, fit_curve, means_by, outside_null
from .targets import Targets

SIDES = ("cat1", "cat2")
_FLUENT = 0.95


def first_stage(stages: list[Sample], rule: str | int) -> Sample:
    *earlier, last = stages
    if last.undefined:
        raise last.undefined
    if not earlier:
        raise Undefined("a shift needs two stages")
    if isinstance(rule, int):
        if rule > len(earlier):
            raise Undefined(f"first_stage is {rule}, but the last stage is {last.name}")
        if reason := earlier[rule - 1].undefined:
            raise reason
        return earlier[rule - 1]
    needed = 0 if rule == "first" else _FLUENT * last.numbers["coverage"]
    for stage in earlier:
        if stage.numbers.get("coverage", -1) >= needed:
            return stage
    raise Undefined("no earlier stage has 95% as many of the input's constructions as the last")


@dataclass(frozen=True)
class Shifts:
    """Arrays have a value for each minimal pair, NaN where it has none."""

    targets: Targets
    input_cosine: Array
    real: Array
    null: Array
    no_null: Undefined | None = None

    @property
    def both(self) -> dict[str, Array]:
        return {"real": self.real, "null": self.null}

    @cached_property
    def frequencies(self) -> Array:
        return self.targets.catenae.frequency[self.targets.pairs]

    @cached_property
    def marks(self) -> Array | Undefined:
        try:
            # The rarer member has the noisier vector.
            return self.no_null or outside_null(self.real, self.null, self.frequencies.min(axis=1))
        except Undefined as reason:
            return reason

    def by_catena(self, side: str, values: Array) -> Array:
        groups = self.targets.pairs[:, SIDES.index(side)]
        return means_by(groups, values, len(self.targets.catenae))

    def bins(self, side: str, shift: Array) -> list[Array]:
        cosine = np.where(np.isfinite(shift), self.input_cosine, np.nan)
        return binned(self.by_catena(side, shift), self.by_catena(side, cosine))

    @cached_property
    def curves(self) -> dict[str, Curve | Undefined]:
        specific, abstract = np.log(self.frequencies).T
        controls = np.column_stack([specific, specific - abstract])

        def fitted(shift: Array) -> Curve | Undefined:
            return fit_curve(shift, self.input_cosine, controls, self.targets.pairs)

        return {
            "real": fitted(self.real),
            "null": self.no_null or fitted(self.null),
            "difference": self.no_null or fitted(self.real - self.null),
        }
