"""Whether models differ, and whether parsers rank them alike. The data are best stages."""

from collections.abc import Iterator
from itertools import accumulate, combinations
from typing import Any

from ..base.errors import Undefined
from ..engine.steps import action
from ..pipeline.measuring import SHOWN
from ..plugin.findings import Findings, Table
from ..plugin.job import Job
from .panels import Panel

_FEWEST_SEEDS = 3
_FEWEST_CORPORA = 3
_SMALLEST_P = 1e-300

Scores = dict[str, list[float]]
"""Each model's value under each seed."""


def ranking_data(panels: list[Panel]) -> list[dict[str, Any]]:
    """One record for each corpus, parser and measure, if there is anything to test or compare."""
    records = []
    for panel in panels:
        names = {kind: panel.names(kind, label) for kind, label in panel.labels.items()}
        for measure, heading in panel.headings.items():
            scores = {
                panel.names("model", model): values
                for model, line in panel.best.items()
                if (
                    values := [
                        r["value"] for r in line.rows.get(measure, ()) if r["value"] is not None
                    ]
                )
            }
            if len(scores) > 1:
                place = panel.names.place(panel.labels)
                records.append({**names, "place": place, "measure": heading, "scores": scores})
    return records


@action(1, "scipy", "scikit-posthocs")
def rank_models(job: Job, records: list[dict[str, Any]]) -> None:
    tables = [
        Table(
            "parser-rankings",
            "Do the parsers rank the models alike?",
            list(_parser_agreement(records)),
            "Kendall's τ between the models' means under two parsers, for the measures that the "
            "parser affects. 1 is the same order.",
            in_terminal=True,
        ),
        Table(
            "model-differences",
            "Differences between models, over seeds",
            [row for record in records for row in _over_seeds(record)],
            "Welch's t test on the best stages, with Holm's correction within each measure.",
        ),
        Table(
            "model-differences-corpora",
            "Differences between models, over corpora",
            list(_over_corpora(records)),
            "Friedman's test with corpora as blocks, then Nemenyi's for each two models. Rank 1 is "
            "the highest value.",
        ),
    ]
    leading = [_order(each) for each in records if each["measure"] == records[0]["measure"]]
    job.facts.update(Findings(tables=tables, statements=leading).save(job.folder / SHOWN))


def _order(record: dict[str, Any]) -> str:
    models, place = list(record["scores"]), f" ({record['place']})" * bool(record["place"])
    ranked = sorted(zip(_means(record["scores"], models), models, strict=True), reverse=True)
    listed = ", ".join(f"{model} {mean:.3f}" for mean, model in ranked)
    return f"The models' best stages by {record['measure']}, highest first{place}: {listed}."


def _means(scores: Scores, models: list[str]) -> list[float]:
    return [sum(scores[model]) / len(scores[model]) for model in models]


def _parser_agreement(records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    from scipy.stats import kendalltau

    for a, b in combinations(records, 2):
        models = [model for model in a["scores"] if model in b["scores"]]
        alike = all(a[key] == b[key] for key in ("corpus", "measure"))
        if alike and len(models) > 1 and a["scores"] != b["scores"]:
            means = [_means(record["scores"], models) for record in (a, b)]
            tied = any(len(set(each)) == 1 for each in means)
            first, second = (
                " > ".join(
                    model for _, model in sorted(zip(each, models, strict=True), reverse=True)
                )
                for each in means
            )
            second = "the same" if first == second else second
            yield {
                "measure": f"{a['measure']}, {a['corpus']}",
                "τ": Undefined("the models tie") if tied else float(kendalltau(*means).statistic),
                "order": f"{a['parser']}: {first}; {b['parser']}: {second}",
            }


def _over_seeds(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    scores = {m: values for m, values in record["scores"].items() if len(values) >= _FEWEST_SEEDS}
    if len(scores) < 2:
        return
    from scikit_posthocs import posthoc_ttest

    models, means = list(scores), _means(scores, list(scores))
    pairs = list(combinations(range(len(models)), 2))
    # Two models that no seed affects have no variance to test against.
    varies = [len(set(values)) > 1 for values in scores.values()]
    raw = posthoc_ttest(list(scores.values()), equal_var=False).to_numpy()
    tested = sorted(((a, b) for a, b in pairs if varies[a] or varies[b]), key=raw.__getitem__)
    holm = accumulate((min(1, raw[p] * (len(tested) - n)) for n, p in enumerate(tested)), max)
    adjusted = {pair: max(p, _SMALLEST_P) for pair, p in zip(tested, holm, strict=True)}
    for a, b in pairs:
        yield {
            "measure": ", ".join(filter(None, [record["measure"], record["place"]])),
            "models": f"{models[a]} − {models[b]}",
            "difference": means[a] - means[b],
            "p": adjusted.get((a, b), Undefined("neither model varies with the seed")),
        }


def _over_corpora(records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for parser, measure in dict.fromkeys((each["parser"], each["measure"]) for each in records):
        blocks = [r["scores"] for r in records if (r["parser"], r["measure"]) == (parser, measure)]
        models = [model for model in blocks[0] if all(model in block for block in blocks)]
        means = [_means(block, models) for block in blocks]
        if len(blocks) < _FEWEST_CORPORA or len(models) < 3 or all(len(set(m)) == 1 for m in means):
            continue
        import numpy as np
        from scikit_posthocs import posthoc_nemenyi_friedman
        from scipy.stats import friedmanchisquare, rankdata

        table = np.array(means)
        ranks, p = rankdata(-table, axis=1).mean(axis=0), posthoc_nemenyi_friedman(table)
        for a, b in combinations(range(len(models)), 2):
            yield {
                "measure": f"{measure}, {parser}",
                "models": f"{models[a]} − {models[b]}",
                "mean rank difference": ranks[a] - ranks[b],
                "Friedman p": max(friedmanchisquare(*table.T).pvalue, _SMALLEST_P),
                "Nemenyi p": max(p.iat[a, b], _SMALLEST_P),
            }
