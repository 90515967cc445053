"""The rule by which a reared learner is said to generalise."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import harness

FEWEST_SEEDS = 3
FEWEST_PAIRS = 20  # under each seed
CHANCE = 0.5
_CEILING = 0.98

GENERALISES, NO_EVIDENCE, CANNOT_TELL = "generalises", "no evidence", "cannot tell"

ByPair = dict[int, dict[str, float]]
"""For each seed, a number for each pair."""


@dataclass(frozen=True)
class Learner:
    """One model's outcomes, one for each seed."""

    outcomes: list[harness.Outcome]

    @classmethod
    def group(cls, outcomes: Sequence[harness.Outcome]) -> list[Self]:
        by_model = defaultdict(list)
        for outcome in outcomes:
            by_model[outcome.model].append(outcome)
        return [cls(own) for own in by_model.values()]

    @property
    def model(self) -> str:
        return self.outcomes[0].model

    @property
    def plugin(self) -> harness.Model:
        return self.outcomes[0].model_plugin

    @cached_property
    def correct(self) -> ByPair:
        """1 where it prefers the good sentence, 0 where the bad one, and a half for a tie."""
        tested = ((each.seed, each.items) for each in self.outcomes)
        return {
            seed: dict(zip(items["item"], items["correct"], strict=True))
            for seed, items in tested
            if items is not None
        }

    def mean(self, measure: str) -> harness.Mean | None:
        """Over the seeds. None unless each has a value."""
        given = [each.numbers.get(measure) for each in self.outcomes]
        values = [each for each in given if isinstance(each, harness.Mean)]
        if len(values) < len(given):
            return None
        mean = _widened(harness.Mean.of_means(values), values)
        if measure.startswith("preference"):
            return _within(mean, 0, 1)
        if measure.startswith("production"):
            return _within(mean, 0, math.inf)
        return mean


@dataclass(frozen=True)
class Verdict:
    learner: Learner
    word: str
    reason: str
    preference: harness.Mean | None = None
    above_baseline: harness.Mean | None = None


def judge(learner: Learner, baseline: Learner | None, baseline_name: str) -> Verdict:
    if not learner.correct:
        why = learner.outcomes[0].numbers["preference"]
        return Verdict(learner, CANNOT_TELL, f"{why}. Give the rearing pairs=FILE, or other swap=")
    preference, gaps = _pooled(learner.correct, is_share=True), _gaps(learner, baseline)
    above = _pooled(gaps) if gaps and learner is not baseline else None

    def verdict(word: str, reason: str) -> Verdict:
        return Verdict(learner, word, reason, preference, above)

    if not learner.plugin.input_is_known():
        return verdict(CANNOT_TELL, "it learnt from other text too, where nothing was withheld")
    if baseline is None:
        return verdict(CANNOT_TELL, f"there is no baseline to outdo. Add --model {baseline_name}")
    if (pairs := min(map(len, gaps.values()), default=0)) < FEWEST_PAIRS:
        return verdict(
            CANNOT_TELL,
            f"there are {pairs} pairs, and {FEWEST_PAIRS} are needed. Bring more text, or give the "
            "rearing pairs=FILE",
        )
    if len(gaps) < FEWEST_SEEDS:
        return verdict(CANNOT_TELL, "a verdict takes three seeds. Add --seed 1 --seed 2 --seed 3")
    if above is None:
        return verdict(NO_EVIDENCE, "it is the baseline, which others must outdo")
    if not _exceeds(preference, CHANCE):
        return verdict(NO_EVIDENCE, "its preference for the withheld form is not clear of chance")
    if _exceeds(above, 0):
        reason = f"it prefers the withheld form more often than chance and than {baseline.model}"
        return verdict(GENERALISES, reason)
    reason = f"it does not clearly prefer the withheld form more often than {baseline.model} does"
    if preference - above >= _CEILING:
        reason += ", which gets nearly every pair right. Harder pairs might tell them apart"
    return verdict(NO_EVIDENCE, reason)


def _gaps(learner: Learner, baseline: Learner | None) -> ByPair:
    """Under one seed, all models have the same pairs."""
    theirs = baseline.correct if baseline else {}
    return {
        seed: {pair: value - theirs[seed][pair] for pair, value in own.items()}
        for seed, own in learner.correct.items()
        if seed in theirs
    }


def _pooled(values: ByPair, is_share: bool = False) -> harness.Mean:
    """The mean over seeds. A pair that several seeds have counts once towards the interval."""
    by_pair = defaultdict(list)
    for own in values.values():
        for pair, value in own.items():
            by_pair[pair].append(value)
    of_pairs = [sum(own) / len(own) for own in by_pair.values()]
    over_pairs = (
        harness.Mean.of_share(sum(of_pairs), len(of_pairs))
        if is_share
        else harness.Mean.of(of_pairs)
    )
    mean = _widened(over_pairs, [sum(own.values()) / len(own) for own in values.values()])
    return _within(mean, 0, 1) if is_share else mean


def _within(mean: harness.Mean, least: float, most: float) -> harness.Mean:
    """An interval over few seeds may reach past the values that a share or a rate can take."""
    if mean.low is None or mean.high is None:
        return mean
    return harness.Mean(mean, max(least, mean.low), min(most, mean.high))


def _widened(over_items: harness.Mean, of_seeds: Sequence[float]) -> harness.Mean:
    """The seeds' mean, with an interval that spans both that over items and that over seeds.

    Neither is enough: seeds that share a split may agree exactly, and items miss a training's luck.
    """
    over_seeds = harness.Mean.of(of_seeds)
    means = [over_items, over_seeds] if len(of_seeds) >= FEWEST_SEEDS else [over_items]
    ends = [end for mean in means for end in (mean.low, mean.high) if end is not None]
    return harness.Mean(over_seeds, min(ends, default=None), max(ends, default=None))


def _exceeds(mean: harness.Mean, level: float) -> bool:
    return mean.low is not None and mean.low > level
