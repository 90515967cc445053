"""Scoring pairs."""

from collections import defaultdict
from collections.abc import Sequence
from math import isclose, isfinite, isnan

import harness

from ...pairs.records import Pair

# Sums of the same terms in another order differ by rounding, which is no preference.
_TIE_TOLERANCE = 1e-12
_TIE = 0.5


def measure_name(paradigm: str, measure: str = "accuracy") -> str:
    return f"{measure}_{paradigm}"


def score_pairs(sample: harness.Sample, pairs: dict[str, Pair]) -> harness.Findings:
    """`pairs` are by the names of their items."""
    paradigms, good, bad = zip(*pairs.values(), strict=True)
    sentences = sorted({*good, *bad})
    scores = dict(zip(sentences, sample.score(sentences), strict=True))
    if any(map(isnan, scores.values())):
        raise harness.Undefined("the model gives a sentence a score that is not a number")
    correct = [_credit(scores[pair.good], scores[pair.bad]) for pair in pairs.values()]
    margins = [scores[pair.good] - scores[pair.bad] for pair in pairs.values()]
    numbers = {
        **_accuracies(paradigms, correct),
        "share_tied": harness.Mean.of_share(correct.count(_TIE), len(pairs)),
        **_margins(paradigms, margins),
    }
    assert sample.model, "or it would have given no scores"
    items = {
        "item": list(pairs),
        "paradigm": paradigms,
        "good": good,
        "bad": bad,
        "good_log_probability": [scores[sentence] for sentence in good],
        "bad_log_probability": [scores[sentence] for sentence in bad],
        "margin": margins,
        "correct": correct,
        "pseudo": [not sample.model.gives_probabilities] * len(pairs),
    }
    return harness.Findings(numbers, items=items)


def _credit(good: float, bad: float) -> float:
    return _TIE if isclose(good, bad, rel_tol=_TIE_TOLERANCE) else float(good > bad)


def _accuracies(paradigms: Sequence[str], correct: list[float]) -> harness.Numbers:
    grouped = _grouped(paradigms, correct).items()
    shares = {paradigm: harness.Mean.of_share(sum(own), len(own)) for paradigm, own in grouped}
    return _with_their_mean("accuracy", shares)


def _margins(paradigms: Sequence[str], margins: list[float]) -> harness.Numbers:
    if not all(map(isfinite, margins)):
        return {"margin": harness.Undefined("the model gives a sentence no finite score")}
    grouped = _grouped(paradigms, margins).items()
    return _with_their_mean("margin", {paradigm: harness.Mean.of(own) for paradigm, own in grouped})


def _grouped(paradigms: Sequence[str], values: list[float]) -> dict[str, list[float]]:
    grouped = defaultdict(list)
    for paradigm, value in zip(paradigms, values, strict=True):
        grouped[paradigm].append(value)
    return grouped


def _with_their_mean(measure: str, by_paradigm: dict[str, harness.Mean]) -> harness.Numbers:
    return {
        measure: harness.Mean.of_means(list(by_paradigm.values())),
        **{measure_name(paradigm, measure): mean for paradigm, mean in by_paradigm.items()},
    }
