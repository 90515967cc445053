"""When each construction emerges in one learner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import harness

from .counting import Counts

FEWEST_SENTENCES = 20
"""With fewer at the last stage, chance alone would often take an earlier one below half."""


class Outcome(StrEnum):
    BEFORE = "before the first stage"
    DATED = "between stages"
    AT_FLOOR = "not above the floor"
    TOO_RARE = "too rare to tell"
    NEVER = "never"
    ONE_STAGE = "only one stage"


class Unit(StrEnum):
    MONTHS = "months"
    WORDS = "words"
    STAGE = "stage"


@dataclass(frozen=True)
class Emergence:
    outcome: Outcome
    time: float | None = None
    """Where the rate reaches half for good, or minus infinity if the first stage is there.

    A construction that is not above the floor has one too, which counts in no order.
    """

    @property
    def is_ordered(self) -> bool:
        return self.outcome in (Outcome.BEFORE, Outcome.DATED)


@dataclass(frozen=True)
class Course:
    """One learner's counts over time, with what they are read against."""

    unit: Unit
    times: list[float]
    stages: list[Counts]
    input: Counts
    held_out: Counts
    shuffled: Counts

    @classmethod
    def of(cls, series: harness.Series) -> Self | None:
        """None if there is nothing to follow. Stages with no text are passed over."""
        beside = [series.input, series.controls["held-out"], series.controls["shuffled"]]
        input, held_out, shuffled = map(Counts.of, beside)
        counted = {each.stage: Counts.of(each) for each in series.stages}
        stages = {stage: counts for stage, counts in counted.items() if stage and counts}
        if not (stages and input and held_out and shuffled):
            return None
        unit, times = _clock(list(stages))
        return cls(unit, times, list(stages.values()), input, held_out, shuffled)

    @property
    def last(self) -> Counts:
        return self.stages[-1]

    def emergences(self) -> dict[str, Emergence]:
        """From the earliest to the latest, and then those that have no place in the order."""
        found = {name: self._emergence(name) for name in self.input.by_name}
        outcomes = list(Outcome)
        order = sorted(found, key=lambda n: (outcomes.index(found[n].outcome), found[n].time or 0))
        return {name: found[name] for name in order}

    def written(self, emergence: Emergence) -> str:
        if emergence.time is None or emergence.outcome is Outcome.BEFORE:
            return str(emergence.outcome)
        if emergence.time == -math.inf:
            when = str(Outcome.BEFORE)
        elif self.unit is Unit.MONTHS:
            when = f"{emergence.time:.1f} months"
        elif self.unit is Unit.WORDS:
            when = f"{float(f'{emergence.time:.3g}'):,.0f} words"
        else:
            when = f"stage {emergence.time:.1f}"
        return when if emergence.is_ordered else f"{emergence.outcome} ({when})"

    def _emergence(self, name: str) -> Emergence:
        sentences = self.last.by_name[name].clean_sentences
        expected = self.held_out.clean_rate(name) * self.last.words / 1000
        is_absent = not any(stage.by_name[name].clean_sentences for stage in self.stages)
        if is_absent and expected >= FEWEST_SENTENCES:
            return Emergence(Outcome.NEVER)
        if sentences < FEWEST_SENTENCES:
            return Emergence(Outcome.TOO_RARE)
        if len(self.stages) == 1:
            return Emergence(Outcome.ONE_STAGE)
        time = self._halfway([stage.clean_rate(name) for stage in self.stages])
        if not _exceeds(self.last.clean_rate(name), self.shuffled.clean_rate(name)):
            return Emergence(Outcome.AT_FLOOR, time)
        return Emergence(Outcome.BEFORE if time == -math.inf else Outcome.DATED, time)

    def _halfway(self, rates: Sequence[float]) -> float:
        half = rates[-1] / 2
        below = [
            place
            for place, rate in enumerate(rates)
            if rate < half and not math.isclose(rate, half)
        ]
        if not below:
            return -math.inf
        place = below[-1]
        share = (half - rates[place]) / (rates[place + 1] - rates[place])
        start, end = self.times[place : place + 2]
        time = (
            start * (end / start) ** share
            if self.unit is Unit.WORDS
            else start + share * (end - start)
        )
        return float(f"{time:.10g}")  # so that rounding breaks no tie


def _exceeds(rate: harness.Mean, floor: harness.Mean) -> bool:
    """Whether the 95% interval of their difference, made from their own, lies above 0."""
    assert rate.low is not None and floor.high is not None
    return rate - floor > math.hypot(rate - rate.low, floor.high - floor)


def _clock(stages: Sequence[harness.Stage]) -> tuple[Unit, list[float]]:
    ages = [stage.age_months for stage in stages if stage.age_months is not None]
    if len(ages) == len(stages):
        return Unit.MONTHS, ages
    # No words at all, as at an untrained checkpoint, have no place on a logarithmic scale.
    words = [float(stage.words_seen) for stage in stages if stage.words_seen]
    if len(set(words)) == len(stages):
        return Unit.WORDS, words
    return Unit.STAGE, [float(stage.number) for stage in stages]
