"""Scoring minimal pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose, isfinite, isnan

import harness

TIE = 0.5
# Sums of the same terms in another order differ by rounding, which is no preference.
_TIE_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Scores:
    """Each list has a number for each pair. The logarithms are natural ones."""

    good_log_probability: list[float]
    bad_log_probability: list[float]
    margin: list[float]
    correct: list[float]

    @property
    def no_margin(self) -> harness.Undefined | None:
        """Why the margins have no mean, if they have none."""
        if all(map(isfinite, self.margin)):
            return None
        return harness.Undefined("the model gives a sentence no finite score")


def scores_of(learner: harness.Sample, good: Sequence[str], bad: Sequence[str]) -> Scores:
    sentences = sorted({*good, *bad})
    scores = dict(zip(sentences, learner.score(sentences), strict=True))
    if any(map(isnan, scores.values())):
        raise harness.Undefined("the model gives a sentence a score that is not a number")
    of_good, of_bad = [scores[each] for each in good], [scores[each] for each in bad]
    return Scores(
        good_log_probability=of_good,
        bad_log_probability=of_bad,
        margin=[first - second for first, second in zip(of_good, of_bad, strict=True)],
        correct=list(map(_credit, of_good, of_bad)),
    )


def _credit(good: float, bad: float) -> float:
    return TIE if isclose(good, bad, rel_tol=_TIE_TOLERANCE) else float(good > bad)
