"""The statistics of shifts. Each is run alike on the real shifts and on the null."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import kruskal, mannwhitneyu

from harness import Undefined

Array = NDArray[Any]
Number = float | Undefined

BINS = ("below −0.05", "between", "above 0.05")
SMALLEST_P = 1e-300
_BIN_EDGE = 0.05
_MOST_BANDS = 10
_FEWEST_IN_BAND = 100  # so that each 2.5% tail rests on more than two values
_FEWEST_IN_BIN = 5
_FEWEST_FOR_CURVE = 30


def outside_null(shift: Array, null: Array, frequency: Array) -> Array:
    """1 above the null's 95% range for the pair's frequency band, -1 below it, and 0 within."""
    known = np.isfinite(null)
    if known.sum() < _FEWEST_IN_BAND:
        raise Undefined(f"the null has fewer than {_FEWEST_IN_BAND} pairs")
    bands = min(_MOST_BANDS, known.sum() // _FEWEST_IN_BAND)
    edges = np.quantile(frequency[known], np.arange(1, bands) / bands, method="lower")
    # No band may be left empty by ties at an edge.
    band = np.searchsorted(np.unique(edges[edges < frequency[known].max()]), frequency)
    marks = np.zeros(len(shift), int)
    for number in np.unique(band):
        own = band == number
        low, high = np.quantile(null[own & known], [0.025, 0.975])
        marks[own & (shift > high)] = 1
        marks[own & (shift < low)] = -1
    return marks


def means_by(groups: Array, values: Array, size: int) -> Array:
    """Each group's mean over its finite values, or NaN."""
    known = np.isfinite(values)
    counts = np.bincount(groups[known], minlength=size)
    return np.bincount(groups[known], values[known], size) / np.where(counts, counts, np.nan)


def binned(shift: Array, cosine: Array) -> list[Array]:
    """The input cosines in each bin of mean shift. A shift of NaN is in none."""
    below, between, above = shift < -_BIN_EDGE, np.abs(shift) <= _BIN_EDGE, shift > _BIN_EDGE
    return [cosine[below], cosine[between], cosine[above]]


def compare_bins(
    bins: list[Array],
) -> tuple[dict[str, Number], dict[tuple[int, int], dict[str, Number]]]:
    """Kruskal–Wallis with ε², and for each two bins Dunn's p with Cliff's δ."""
    from scikit_posthocs import posthoc_dunn

    usable = [number for number, values in enumerate(bins) if len(values) >= _FEWEST_IN_BIN]
    groups = [bins[number] for number in usable]
    reason = Undefined(f"a bin has fewer than {_FEWEST_IN_BIN} catenae")
    if len(groups) >= 2 and np.ptp(np.concatenate(groups)) == 0:
        usable, reason = [], Undefined("all input cosines are equal")
    whole: dict[str, Number] = dict.fromkeys(("H", "p", "ε²"), reason)
    each: dict[tuple[int, int], dict[str, Number]] = {
        pair: {"p": reason, "δ": reason} for pair in combinations(range(len(bins)), 2)
    }
    if len(usable) >= 2:
        statistic, p = map(float, kruskal(*groups))
        effect = statistic / (sum(map(len, groups)) - 1)
        whole = {"H": statistic, "p": max(p, SMALLEST_P), "ε²": effect}
        dunn = posthoc_dunn([group.tolist() for group in groups], p_adjust="holm").to_numpy()
        for a, b in combinations(range(len(usable)), 2):
            wins = mannwhitneyu(groups[a], groups[b]).statistic / len(groups[a]) / len(groups[b])
            each[usable[a], usable[b]] = {"p": max(dunn[a, b], SMALLEST_P), "δ": 2 * wins - 1}
    return whole, each


@dataclass(frozen=True)
class Curve:
    """Shift as a parabola in input cosine, with the controlled variables at their means."""

    coefficients: Array
    """Constant, linear and quadratic."""
    margin: float
    """Half the 95% interval of the quadratic coefficient."""
    span: tuple[float, float]
    """The middle 80% of the input cosines."""

    @property
    def peak(self) -> Number:
        _, linear, quadratic = self.coefficients
        if quadratic < 0 and self.span[0] < (peak := -linear / (2 * quadratic)) < self.span[1]:
            return float(peak)
        return Undefined("the curve has no maximum within the middle 80% of input cosines")

    @property
    def peaks_inside(self) -> bool:
        return not isinstance(self.peak, Undefined) and self.coefficients[2] + self.margin < 0


def fit_curve(shift: Array, cosine: Array, controls: Array, pairs: Array) -> Curve | Undefined:
    """Least squares. Pairs that share a catena are not independent, so errors cluster by both."""
    known = np.isfinite(shift)
    shift, cosine, controls, pairs = shift[known], cosine[known], controls[known], pairs[known]
    if len(shift) < _FEWEST_FOR_CURVE or len(np.unique(cosine.round(6))) < 3:
        return Undefined(f"a curve needs {_FEWEST_FOR_CURVE} pairs that differ in input cosine")
    design = np.column_stack([cosine**0, cosine, cosine**2, controls - controls.mean(axis=0)])
    inverse = np.linalg.pinv(design)
    coefficients = inverse @ shift
    influence = inverse[2] * (shift - design @ coefficients)
    by_cat1, by_cat2 = (float((np.bincount(side, influence) ** 2).sum()) for side in pairs.T)
    variance = max(by_cat1 + by_cat2 - float(influence @ influence), by_cat1, by_cat2)
    low, high = np.quantile(cosine, [0.1, 0.9])
    return Curve(coefficients[:3], 1.96 * variance**0.5, (float(low), float(high)))
