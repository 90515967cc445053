"""Each statistic against a published value, scipy's own test, or a plain calculation."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from harness import Mean
from harness.stats.ranks import rank_agreement, rank_differences
from harness.stats.seeds import holm, paired_differences


def bounds(mean):
    return mean.low, mean.high


@settings(max_examples=30)
@given(st.integers(1, 500), st.floats(0, 1))
def test_a_share_has_wilsons_interval(items, share):
    count = round(share * items)
    expected = stats.binomtest(count, items).proportion_ci(method="wilson")
    found = Mean.of_share(count, items)
    assert bounds(found) == approx(tuple(expected), abs=1e-12)
    assert 0 <= found.low <= found <= found.high <= 1


def test_a_mean_has_the_t_interval_and_a_lone_item_none():
    values = [1.0, 4.0, 2.5, 7.0, 3.0]
    assert bounds(Mean.of(values)) == approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert bounds(Mean.of([2.0])) == (None, None)


def test_intervals_of_ratios_and_of_means_cover_the_truth_95_times_in_100():
    rng, ratios, means = np.random.default_rng(0), 0, 0
    for _ in range(1000):
        sizes = rng.integers(1, 40, 200)
        # A sentence is hard or easy as a whole, so its characters are not independent.
        found = Mean.of_ratio(sizes * rng.normal(2, 1, 200), sizes)
        ratios += found.low < 2 < found.high
        found = Mean.of_means(
            [Mean.of_share(rng.binomial(n, p), n) for n, p in ((50, 0.6), (400, 0.9))]
        )
        means += found.low < 0.75 < found.high
    assert (ratios, means) == approx((950, 950), abs=20)


def test_holm_over_several_pairs():
    # By hand: sorted, they are multiplied by 4, 3, 2 and 1, and never fall.
    assert holm([0.04, 0.01, 0.03, 0.005]) == approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_models_are_paired_by_seed():
    a, b = {1: 1.0, 2: 5.0, 3: 9.0, 4: 2.0}, {3: 9.3, 2: 5.1, 1: 1.2, 9: 0.0}
    shifted = {seed: value + 0.1 for seed, value in a.items()}
    first, constant, _ = paired_differences({"a": a, "b": b, "c": shifted, "few": {1: 0, 2: 0}})
    expected = stats.ttest_rel([1, 5, 9], [1.2, 5.1, 9.3])
    assert (first.seeds, first.mean) == approx((3, -0.2))
    assert first.p == approx(2 * expected.pvalue)
    assert first.mean + first.margin == approx(expected.confidence_interval().high)
    assert constant.p is None


def test_friedman_and_nemenyi_equal_their_formulas():
    blocks = [[3, 2, 1], [9, 8, 7], [5, 1, 2], [0.3, 0.2, 0.1], [6, 7, 1]]
    ranks, n, k = [6 / 5, 10 / 5, 14 / 5], 5, 3
    chi_squared = 12 * n / (k * (k + 1)) * sum((rank - 2) ** 2 for rank in ranks)
    for found, (a, b) in zip(rank_differences(blocks), combinations(ranks, 2), strict=True):
        q = abs(a - b) / math.sqrt(k * (k + 1) / (6 * n)) * math.sqrt(2)
        assert found.mean == approx(a - b)
        assert found.friedman_p == approx(math.exp(-chi_squared / 2))
        assert found.nemenyi_p == approx(stats.studentized_range.sf(q, k, np.inf), abs=1e-4)


@pytest.mark.parametrize(
    ("other", "tau"), [([1, 3, 2, 4], 4 / 6), ([4, 3, 2, 1], -1), ([1] * 4, None)]
)
def test_agreement_counts_the_pairs_in_the_same_order(other, tau):
    assert rank_agreement([1, 2, 3, 4], other) == approx(tau)
