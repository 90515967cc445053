"""Scoring pairs."""

from collections import defaultdict
from collections.abc import Sequence
from math import isclose, isnan

import harness

from .pairs import Pair

# Sums of the same terms in another order differ by rounding, which is no preference.
_TIE_TOLERANCE = 1e-12


def measure_name(paradigm: str) -> str:
    return f"accuracy_{paradigm}"


def accuracies(sample: harness.Sample, pairs: Sequence[Pair]) -> dict[str, harness.Mean]:
    sentences = sorted({sentence for pair in pairs for sentence in (pair.good, pair.bad)})
    scores = dict(zip(sentences, sample.score(sentences), strict=True))
    if any(map(isnan, scores.values())):
        raise harness.Undefined("the model gives a sentence a score that is not a number")
    credits = defaultdict(list)
    for pair in pairs:
        good, bad = scores[pair.good], scores[pair.bad]
        is_tie = isclose(good, bad, rel_tol=_TIE_TOLERANCE)
        credits[pair.paradigm].append(0.5 if is_tie else float(good > bad))
    by_paradigm = {
        measure_name(paradigm): harness.Mean.of_share(sum(each), len(each))
        for paradigm, each in credits.items()
    }
    ties = sum(each.count(0.5) for each in credits.values())
    return {
        "accuracy": harness.Mean.of_means(list(by_paradigm.values())),
        "share_tied": harness.Mean.of_share(ties, len(pairs)),
        **by_paradigm,
    }
