"""Statistics over seeds, each of which repeats the whole experiment."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from .items import t_multiplier

FEWEST_SEEDS = 3
SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Difference:
    """The first model's value minus the second's, over the seeds that both have."""

    first: str
    second: str
    seeds: int
    mean: float
    margin: float
    """Half its 95% interval, with no correction."""
    p: float | None
    """None if the difference is the same under every seed."""


def margin_of(values: Sequence[float]) -> float | None:
    """Half the 95% t interval of the mean, if there are several values."""
    if len(values) < 2:
        return None
    return t_multiplier(len(values) - 1) * _standard_error(values)


def paired_differences(scores: Mapping[str, Mapping[int, float]]) -> list[Difference]:
    """A paired t test of each two models, given their values by seed, with Holm's correction."""
    from scipy.special import stdtr

    found = []
    for (first, ours), (second, theirs) in combinations(scores.items(), 2):
        gaps = [ours[seed] - theirs[seed] for seed in ours if seed in theirs]
        if len(gaps) < FEWEST_SEEDS:
            continue
        mean, error, p = statistics.fmean(gaps), _standard_error(gaps), None
        if error > 1e-12 * max(map(abs, ours.values())):  # less is rounding, not variation
            p = 2 * float(stdtr(len(gaps) - 1, -abs(mean) / error))
        found.append(Difference(first, second, len(gaps), mean, margin_of(gaps) or 0, p))
    corrected = iter(holm([each.p for each in found if each.p is not None]))
    return [each if each.p is None else replace(each, p=next(corrected)) for each in found]


def holm(ps: Sequence[float]) -> list[float]:
    """The p values corrected for their number, in the same order."""
    corrected, highest = list(ps), SMALLEST_P
    for rank, place in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        highest = max(highest, min(1, ps[place] * (len(ps) - rank)))
        corrected[place] = highest
    return corrected


def _standard_error(values: Sequence[float]) -> float:
    return statistics.stdev(values) / math.sqrt(len(values))
