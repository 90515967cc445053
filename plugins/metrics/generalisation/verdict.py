"""The rule by which a reared learner is said to generalise."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Self

import harness

if TYPE_CHECKING:
    from pandas import DataFrame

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
        return self._by_pair("correct")

    def preference(self, suffix: str = "") -> harness.Mean | None:
        """Its own, or with the suffix `_control` or `_null` that of those learners."""
        correct = self._by_pair(f"correct{suffix}")
        return _within(_pooled(correct, is_share=True), 0, 1) if correct else None

    def mean(self, measure: str) -> harness.Mean | None:
        """Over the seeds. None unless each has a value."""
        if measure.startswith("preference"):
            return self.preference(measure.removeprefix("preference"))
        given = [each.numbers.get(measure) for each in self.outcomes]
        values = [each for each in given if isinstance(each, harness.Mean)]
        if len(values) < len(given):
            return None
        mean = _widened(_of_one_seed(values), values)
        return _within(mean, 0, math.inf) if measure.startswith("production") else mean

    def _by_pair(self, column: str) -> ByPair:
        return {
            seed: dict(zip(items["item"], items[column], strict=True))
            for seed, items in self._items.items()
            if items is not None
        }

    @cached_property
    def _items(self) -> "dict[int, DataFrame | None]":
        """By seed. An outcome reads them from disk each time."""
        return {each.seed: each.items for each in self.outcomes}


@dataclass(frozen=True)
class Verdict:
    learner: Learner
    word: str
    reason: str
    preference: harness.Mean | None = None
    above_baseline: harness.Mean | None = None


def find_baseline(learners: Sequence[Learner], name: str) -> Learner | str:
    """The learner with that label, or else the only one of that plugin. Or why there is none."""
    of_plugin = [each for each in learners if each.plugin.plugin_name == name]
    unlabelled = [each for each in of_plugin if each.model.startswith(f"{name}:")]
    for found in ([each for each in learners if each.model == name], of_plugin, unlabelled):
        if len(found) == 1:
            return found[0]
    if of_plugin:
        return f"several models could be the baseline. Give one of them label={name}"
    return f"there is no baseline to outdo. Add --model {name}"


def judge(learner: Learner, baseline: Learner | str) -> Verdict:
    preference, gaps = learner.preference(), _gaps(learner, baseline)
    if preference is None:
        return Verdict(learner, CANNOT_TELL, str(learner.outcomes[0].numbers["preference"]))
    above = _pooled(gaps) if gaps and learner is not baseline else None

    def verdict(word: str, reason: str) -> Verdict:
        return Verdict(learner, word, reason, preference, above)

    if not learner.plugin.input_is_known():
        return verdict(CANNOT_TELL, "it learnt from other text too, where nothing was withheld")
    if heard := learner.mean("targets_heard"):
        return verdict(CANNOT_TELL, f"it still heard {heard:,.0f} instances, by design")
    if isinstance(baseline, str):
        return verdict(CANNOT_TELL, baseline)
    if (pairs := min(map(len, gaps.values()), default=0)) < FEWEST_PAIRS:
        is_own = learner.outcomes[0].rearing_plugin.pairs_are_verified()
        remedy = "Write more" if is_own else "Bring more text, or give the rearing pairs=FILE"
        return verdict(
            CANNOT_TELL, f"it takes {FEWEST_PAIRS} pairs, and there are {pairs}. {remedy}"
        )
    if len(gaps) < FEWEST_SEEDS:
        return verdict(CANNOT_TELL, "a verdict takes three seeds. Add --seed 1 --seed 2 --seed 3")
    if above is None:
        return verdict(NO_EVIDENCE, "it is the baseline, which others must outdo")
    if not _exceeds(preference, CHANCE):
        reason = "its preference for the withheld form is not clear of chance"
        control = learner.preference("_control")
        if control is not None and not _exceeds(control, CHANCE):
            reason += ". Nor is that of its control, which heard the form, so check the pairs"
        return verdict(NO_EVIDENCE, reason)
    if _exceeds(above, 0):
        reason = f"it prefers the withheld form more often than chance and than {baseline.model}"
        return verdict(GENERALISES, reason)
    reason = f"it does not clearly prefer the withheld form more often than {baseline.model} does"
    if preference - above >= _CEILING:
        reason += ", which gets nearly every pair right. Harder pairs might tell them apart"
    return verdict(NO_EVIDENCE, reason)


def _gaps(learner: Learner, baseline: Learner | str) -> ByPair:
    """Under one seed, all models have the same pairs."""
    theirs = baseline.correct if isinstance(baseline, Learner) else {}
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
    return _widened(over_pairs, [sum(own.values()) / len(own) for own in values.values()])


def _of_one_seed(means: Sequence[harness.Mean]) -> harness.Mean:
    """With the seeds' average interval. They may share their items, so it does not narrow."""
    lows = [each.low for each in means if each.low is not None]
    highs = [each.high for each in means if each.high is not None]
    if len(lows) < len(means):
        return harness.Mean(fmean(means))
    return harness.Mean(fmean(means), fmean(lows), fmean(highs))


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
