"""Scoring pairs."""

from collections import defaultdict
from collections.abc import Sequence

import harness

from ...pairs.records import Pair
from ...pairs.scoring import TIE, Scores, scores_of


def measure_name(paradigm: str, measure: str = "accuracy") -> str:
    return f"{measure}_{paradigm}"


def score_pairs(sample: harness.Sample, pairs: dict[str, Pair]) -> harness.Findings:
    """`pairs` are by the names of their items."""
    paradigms, good, bad = zip(*pairs.values(), strict=True)
    scores = scores_of(sample, good, bad)
    numbers = {
        **_accuracies(paradigms, scores.correct),
        "share_tied": harness.Mean.of_share(scores.correct.count(TIE), len(pairs)),
        **_margins(paradigms, scores),
    }
    assert sample.model, "or it would have given no scores"
    items = {
        "item": list(pairs),
        "paradigm": paradigms,
        "good": good,
        "bad": bad,
        **vars(scores),
        "pseudo": [not sample.model.gives_probabilities] * len(pairs),
    }
    return harness.Findings(numbers, items=items)


def _accuracies(paradigms: Sequence[str], correct: list[float]) -> harness.Numbers:
    grouped = _grouped(paradigms, correct).items()
    shares = {paradigm: harness.Mean.of_share(sum(own), len(own)) for paradigm, own in grouped}
    return _with_their_mean("accuracy", shares)


def _margins(paradigms: Sequence[str], scores: Scores) -> harness.Numbers:
    if scores.no_margin:
        return {"margin": scores.no_margin}
    grouped = _grouped(paradigms, scores.margin).items()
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
