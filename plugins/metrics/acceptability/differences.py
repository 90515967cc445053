"""How far two learners differ on the same pairs."""

import math
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import harness

_CAPTION = (
    "The first learner minus the second, each at its best stage, with 95% intervals over the "
    "pairs that both scored. A pair counts once, however many seeds had it. The intervals do not "
    "say how far another training would differ."
)
_ROWS_ON_PAGE = 200


def differences(study: Sequence[harness.Series]) -> harness.Findings:
    overall, by_paradigm = [], []
    for paired in harness.Paired.among(study):
        paradigms = paired.by("paradigm")
        overall.append({**paired.labels, "seeds": paired.seeds, **_cells(paradigms.values())})
        if len(paradigms) > 1:
            for name, own in paradigms.items():
                by_paradigm.append({**paired.labels, "paradigm": name, **_cells([own])})
    title = "Differences on minimal pairs"
    tables = [
        harness.Table("acceptability-differences", title, overall, _CAPTION, quotes_text=False),
        harness.Table(
            "acceptability-differences-by-paradigm",
            f"{title}, by paradigm",
            by_paradigm,
            _CAPTION,
            rows_on_page=_ROWS_ON_PAGE,
            quotes_text=False,
        ),
    ]
    return harness.Findings(tables=tables)


def _cells(paradigms: Iterable[harness.Paired]) -> dict[str, Any]:
    """As in `accuracy` itself, each paradigm weighs the same."""
    paradigms = list(paradigms)

    def mean(column: str) -> harness.Mean:
        return harness.Mean.of_means([each.difference(itemgetter(column)) for each in paradigms])

    cells: dict[str, Any] = {"pairs": sum(each.items for each in paradigms)}
    cells |= mean("correct").cells("accuracy")
    sides = [side for each in paradigms for side in (each.first, each.second)]
    if len({side["pseudo"].any() for side in sides}) > 1:
        cells["margin"] = harness.Undefined("only one learner's scores are probabilities")
    elif not all(math.isfinite(side["margin"].sum(skipna=False)) for side in sides):
        cells["margin"] = harness.Undefined("a learner gives a sentence no finite score")
    else:
        cells |= mean("margin").cells("margin")
    return cells
