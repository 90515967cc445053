"""Whether models differ, and whether parsers rank them alike. The data are best stages."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..base.errors import Undefined
from ..engine.steps import action
from ..plugin.findings import Findings, Table
from ..plugin.job import Job
from ..stats.ranks import rank_agreement, rank_differences
from ..stats.seeds import paired_differences
from ..study.coordinates import Coordinates
from .panels import Panel

_FEWEST_CORPORA = 3
_FEWEST_MODELS = 3


@dataclass(frozen=True)
class Scores:
    """The models' values for one measure in one setting."""

    at: Coordinates
    """With names in place of labels."""
    place: str
    measure: str
    by_model: dict[str, dict[int, float]]
    """And then by seed."""

    def means(self, models: list[str]) -> list[float]:
        return [statistics.fmean(self.by_model[model].values()) for model in models]

    def highest_first(self, models: list[str]) -> list[tuple[float, str]]:
        return sorted(zip(self.means(models), models, strict=True), reverse=True)


def scores_of(panels: list[Panel]) -> list[Scores]:
    """For each setting and measure that has values of two ordinary learners or more."""
    found = []
    for panel in (each for each in panels if not each.at.rearing):
        names, given = panel.names, panel.at.given()
        at = panel.at.at(**{a: names(a, v) for a, v in given.items() if isinstance(v, str)})
        for measure, heading in panel.headings.items():
            by_model = panel.by_model(measure)
            if len(by_model) > 1:
                found.append(Scores(at, names.place(panel.at), heading, by_model))
    return found


@action(3, "scipy", "scikit-posthocs")
def rank_models(job: Job, scores: list[Scores]) -> None:
    tables = [
        Table(
            "parser-rankings",
            "Do the parsers rank the models alike?",
            list(_parser_agreement(scores)),
            "Kendall's τ between the models' means under two parsers, for the measures that the "
            "parser affects. 1 is the same order.",
            in_terminal=True,
            quotes_text=False,
        ),
        Table(
            "model-differences",
            "Differences between models, over seeds",
            [row for each in scores for row in _over_seeds(each)],
            "A paired t test: models under one seed share their split. ± is the 95% interval of "
            "the difference, and p has Holm's correction within each measure and setting.",
            in_terminal=True,
            quotes_text=False,
        ),
        Table(
            "model-differences-corpora",
            "Differences between models, over corpora",
            list(_over_corpora(scores)),
            "Friedman's test with corpora as blocks, then Nemenyi's for each two models. Rank 1 is "
            "the highest value.",
            quotes_text=False,
        ),
    ]
    Findings(tables=tables).save(job.folder)


def _along(axis: str, scores: list[Scores]) -> dict[tuple[str, Coordinates], list[Scores]]:
    """The scores that differ on this axis alone."""
    groups = defaultdict(list)
    for each in scores:
        groups[each.measure, each.at.without(axis)].append(each)
    return groups


def _parser_agreement(scores: list[Scores]) -> Iterator[dict[str, Any]]:
    for (measure, at), group in _along("parser", scores).items():
        for a, b in combinations(group, 2):
            models = [model for model in a.by_model if model in b.by_model]
            if len(models) < 2 or a.by_model == b.by_model:
                continue
            first, second = (
                " > ".join(model for _, model in each.highest_first(models)) for each in (a, b)
            )
            tau = rank_agreement(a.means(models), b.means(models))
            other = "the same" if first == second else second
            yield {
                "measure": f"{measure}, {at.title()}",
                "τ": Undefined("the models tie") if tau is None else tau,
                "order": f"{a.at.parser}: {first}; {b.at.parser}: {other}",
            }


def _over_seeds(scores: Scores) -> Iterator[dict[str, Any]]:
    first, *others = scores.by_model.values()
    if all(values == first for values in others):  # as for a measure of the split alone
        return
    for each in paired_differences(scores.by_model):
        yield {
            "measure": ", ".join(filter(None, [scores.measure, scores.place])),
            "models": f"{each.first} − {each.second}",
            "difference": each.mean,
            "±": each.margin,
            "p": Undefined("the difference is the same under every seed")
            if each.p is None
            else each.p,
        }


def _over_corpora(scores: list[Scores]) -> Iterator[dict[str, Any]]:
    for (measure, at), group in _along("corpus", scores).items():
        models = [m for m in group[0].by_model if all(m in each.by_model for each in group)]
        blocks = [each.means(models) for each in group]
        if len(blocks) < _FEWEST_CORPORA or len(models) < _FEWEST_MODELS:
            continue
        named = f"{measure}, {at.title()}"
        if all(len(set(block)) == 1 for block in blocks):
            tie = Undefined("the models tie on every corpus")
            for first, second in combinations(models, 2):
                yield _friedman_row(named, first, second, 0.0, tie, tie)
            continue
        for each in rank_differences(blocks):
            first, second = models[each.first], models[each.second]
            yield _friedman_row(named, first, second, each.mean, each.friedman_p, each.nemenyi_p)


def _friedman_row(
    measure: str,
    first: str,
    second: str,
    difference: float,
    friedman: float | Undefined,
    nemenyi: float | Undefined,
) -> dict[str, Any]:
    return {
        "measure": measure,
        "models": f"{first} − {second}",
        "mean rank difference": difference,
        "Friedman p": friedman,
        "Nemenyi p": nemenyi,
    }
