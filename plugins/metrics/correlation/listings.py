"""Tables of catenae, with example sentences."""

from typing import Any

import numpy as np
from scipy.special import xlogy

import harness
from harness import Catenae, Sample, Table
from harness.helpers.text import count_words

from .agreement import KINDS

_SHOWN = 15
_FEWEST_OCCURRENCES = 5  # below which G² is no guide, and a slip would pass for a habit
_KIND_NAMES = {"lexical": "lexical", "partial": "partly filled", "abstract": "abstract"}
_LEGEND = "A form is written dog, a part of speech _NOUN and a relation @obj."


def input_listings(input: Sample, top: int) -> list[Table]:
    constructicon = input.constructicon
    lists = [constructicon.top(top), *(constructicon.top(1_000, kind) for kind in KINDS)]
    catenae = Catenae.union(lists).ranked()
    every = _rows(catenae, input)
    highest = _first_of_each_kind(every)
    return [
        Table("highest-mi", "Catenae of highest MI", highest, f"The top of each kind. {_LEGEND}"),
        Table(
            "lowest-mi",
            "Catenae of lowest MI",
            _rows(constructicon.bottom(_SHOWN), input),
            "These occur, but far less often than their elements' frequencies would suggest.",
        ),
        Table(
            "constructicon",
            "The constructicon",
            every,
            f"The input's top {top:,} catenae, and the top 1,000 of each kind, each with its "
            f"shortest example. {_LEGEND}",
            rows_on_page=13_000,
        ),
    ]


def misproduced(series: harness.Series, top: int) -> list[Table]:
    """The catenae whose rate in the best babble differs most surely from that in the input."""
    samples = {
        "input": series.input,
        "babble": series.best,
        "held-out": series.controls["held-out"],
    }
    lists = [each.constructicon.top(top) for each in (series.input, series.best)]
    lists += [each.constructicon.top(1_000, "lexical") for each in (series.input, series.best)]
    catenae = Catenae.union(lists)
    counts = {name: each.constructicon.look_up(catenae).frequency for name, each in samples.items()}
    words = {name: sum(map(count_words, s.sentences)) for name, s in samples.items()}
    pooled = (counts["input"] + counts["babble"]) / (words["input"] + words["babble"])
    log_likelihood = 2 * sum(
        xlogy(counts[name], counts[name] / (pooled * words[name])) for name in ("input", "babble")
    )
    signed = np.sign(counts["babble"] - pooled * words["babble"]) * log_likelihood

    def table(direction: str, sign: int, source: str) -> Table:
        order = np.argsort(-sign * signed, kind="stable")
        order = order[((sign * signed > 0) & (counts[source] >= _FEWEST_OCCURRENCES))[order]]
        chosen = np.concatenate([order[catenae.is_kind(kind)[order]][:300] for kind in KINDS])
        # One stretch of words gives dozens of catenae. One for each example says more.
        distinct: dict[str, dict[str, Any]] = {}
        for i, row in zip(chosen, _rows(catenae[chosen], samples[source]), strict=True):
            rates = {name: float(1e4 * counts[name][i] / words[name]) for name in samples}
            named = {"catena": row["catena"], "kind": row["kind"]}
            shown = {**named, **rates, "G²": float(abs(signed[i])), "example": row["example"]}
            distinct.setdefault(row["example"], shown)
        rows = _first_of_each_kind(list(distinct.values()))
        caption = (
            f"Stage {series.best.name}, {series.best_title}, against the input: frequencies per "
            "10,000 words, for the lexical, partly filled and abstract catenae of highest G². "
            f"Each occurs at least {_FEWEST_OCCURRENCES} times in the {source}, which gives the "
            "examples. Held-out shows how much real text varies."
        )
        return Table(f"{direction}produced", f"Most {direction}-produced catenae", rows, caption)

    return [table("over", 1, "babble"), table("under", -1, "input")]


def _first_of_each_kind(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    by_kind = ([row for row in rows if row["kind"] == kind] for kind in _KIND_NAMES.values())
    return [row for own in by_kind for row in own[: _SHOWN // 3]]


def _rows(catenae: Catenae, sample: Sample) -> list[dict[str, Any]]:
    kinds = np.select([catenae.is_kind(kind) for kind in KINDS], list(_KIND_NAMES.values()), "")
    examples = sample.constructicon.examples(catenae)
    return [
        {
            "catena": row["catena"],
            "kind": str(kind),
            "frequency": row["frequency"],
            "MI": row["mi"],
            "example": sample.sentences[example] if example >= 0 else "",
        }
        for row, kind, example in zip(catenae.table().to_pylist(), kinds, examples, strict=True)
    ]
