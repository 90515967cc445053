"""How far two learners differ on the same test sentences."""

import math
from collections.abc import Sequence
from typing import Any

import harness

_CAPTION = (
    "The first learner's bits per character minus the second's, each at its best stage, with 95% "
    "intervals over the distinct test sentences. A sentence counts once, however many seeds had "
    "it. The intervals do not say how far another training would differ."
)


def differences(study: Sequence[harness.Series]) -> harness.Findings:
    rows = [
        {
            **paired.labels,
            "seeds": paired.seeds,
            "sentences": paired.items,
            **paired.difference(_bits, _characters).cells("bits/char"),
        }
        for paired in harness.Paired.among(study)
    ]
    title = "Differences in loss"
    return harness.Findings(
        tables=[harness.Table("loss-differences", title, rows, _CAPTION, quotes_text=False)]
    )


def _bits(items: Any) -> Any:
    return items["count"] * items["log_probability"] / -math.log(2)


def _characters(items: Any) -> Any:
    return items["count"] * items["n_characters"]
