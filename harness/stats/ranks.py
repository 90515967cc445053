"""Statistics of the order in which corpora or parsers put the models."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from .seeds import SMALLEST_P


@dataclass(frozen=True)
class RankDifference:
    first: int
    second: int
    """Like `first`, a model's place in each block."""
    mean: float
    """The first's mean rank minus the second's. Rank 1 is the highest value."""
    friedman_p: float
    nemenyi_p: float


def rank_differences(blocks: Sequence[Sequence[float]]) -> list[RankDifference]:
    """Friedman's test of all models, and Nemenyi's of each two. A block has a value for each."""
    import numpy as np
    from scikit_posthocs import posthoc_nemenyi_friedman
    from scipy.stats import friedmanchisquare, rankdata

    table = np.array(blocks)
    ranks = rankdata(-table, axis=1).mean(axis=0).tolist()
    friedman = max(float(friedmanchisquare(*table.T).pvalue), SMALLEST_P)
    nemenyi = posthoc_nemenyi_friedman(table).to_numpy().clip(SMALLEST_P).tolist()
    return [
        RankDifference(a, b, ranks[a] - ranks[b], friedman, nemenyi[a][b])
        for a, b in combinations(range(len(ranks)), 2)
    ]


def rank_agreement(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Kendall's τ, or None if all the values on one side tie."""
    from scipy.stats import kendalltau

    if len(set(first)) == 1 or len(set(second)) == 1:
        return None
    return float(kendalltau(first, second).statistic)
