"""Inputs and best models across corpora, and one text across parsers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from harness import Constructicon, Findings, Sample, Series, Table, Undefined
from harness.helpers.text import count_words, short

from .agreement import Number, agreements, jaccard, mean
from .heatmap import heat_map


@dataclass(eq=False)
class Side:
    corpus: str
    who: str
    """`input`, or a model."""
    sample: Sample
    _cut: dict[int, Constructicon] = field(default_factory=dict)

    @cached_property
    def running_words(self) -> Any:
        return np.cumsum([count_words(sentence) for sentence in self.sample.sentences])

    def at_size(self, words: int) -> Constructicon:
        """Samples are in random order, so their beginning is a fair sample."""
        if words not in self._cut:
            sentences = int(np.searchsorted(self.running_words, words, side="right"))
            self._cut[words] = self.sample.constructicon.first(sentences)
        return self._cut[words]


def compare_study(study: Sequence[Series], top: int, longest: int) -> Findings:
    found, by_parser = Findings(), defaultdict(list)
    for series in study:
        by_parser[series.parser].append(series)
    for parser, own in by_parser.items():
        if len({series.corpus for series in own}) > 1:
            _across_corpora(own, top, longest, found, f" ({short(parser)})" * (len(by_parser) > 1))
    if rows := list(_across_parsers(study, top)):
        caption = "The constructicons that two parsers give for one and the same text."
        found.tables.append(Table("parser-agreement", "Agreement of parsers", rows, caption, True))
    return found


def _stem(label: str) -> str:
    return short(label).partition(".")[0]


def _parser_names(*labels: str) -> list[str]:
    plain = [label.partition(":")[0] for label in labels]
    return plain if len(set(plain)) == len(plain) else [*map(short, labels)]


def _across_parsers(study: Sequence[Series], top: int) -> Iterator[dict[str, Any]]:
    texts: dict[tuple[str, str], dict[str, Sample]] = defaultdict(dict)
    for series in study:
        texts[series.corpus, "input"].setdefault(series.parser, series.input)
        if not series.best.undefined:
            texts[series.corpus, series.model].setdefault(series.parser, series.best)
    several = len({corpus for corpus, _ in texts}) > 1
    for (corpus, who), parses in texts.items():
        for (first, a), (second, b) in combinations(parses.items(), 2):
            if a.sentences == b.sentences:  # not so when each model saw its own parser's tokens
                yield {
                    "text": f"{short(corpus)} " * several + short(who),
                    "parsers": " and ".join(_parser_names(first, second)),
                    **agreements([(a.constructicon, b.constructicon)], top)[0],
                }


def _across_corpora(study: list[Series], top: int, longest: int, found: Findings, tag: str) -> None:
    chosen: dict[tuple[str, str], Side] = {}
    for series in study:
        chosen.setdefault((series.corpus, "input"), Side(series.corpus, "input", series.input))
        if not series.best.undefined:  # the first seed stands for its model
            side = Side(series.corpus, series.model, series.best)
            chosen.setdefault((series.corpus, series.model), side)
    sides, corpora = list(chosen.values()), {series.corpus for series in study}
    ways: list[Callable[[str], str]] = [_stem, short, str]
    name = next(way for way in ways if len({*map(way, corpora)}) == len(corpora))
    labels = [f"{name(side.corpus)} {short(side.who)}" for side in sides]
    lengths = sorted({longest, *(n for n in (10_000, 100_000) if n < longest)})
    pairs, rows, overlaps = {}, [], []
    for (i, a), (j, b) in combinations(enumerate(sides), 2):
        sizes = [int(side.running_words[-1]) for side in (a, b)]
        sizes = sizes if a.corpus == b.corpus else [min(sizes)] * 2
        first, second = a.at_size(sizes[0]), b.at_size(sizes[1])
        names = {"a": labels[i], "b": labels[j]}
        if a.who == b.who:
            lists = first.top(longest), second.top(longest)
            by_length = {f"top {n:,}": jaccard(lists[0][:n], lists[1][:n]) for n in lengths}
            overlaps.append({**names, **by_length, "shorter list": min(map(len, lists))})
        rows.append({**names, "words": min(sizes)})
        pairs[i, j] = first, second
    measured = agreements(list(pairs.values()), top)
    rows = [{**row, **each} for row, each in zip(rows, measured, strict=True)]
    rho = {place: each["ρ"] for place, each in zip(pairs, measured, strict=True)}

    def average(same_corpus: bool) -> Number:
        own = [
            v for (i, j), v in rho.items() if (sides[i].corpus == sides[j].corpus) == same_corpus
        ]
        defined = [value for value in own if not isinstance(value, Undefined)]
        return mean(*defined) if defined else Undefined("no such pair of samples has a ρ")

    within, across = average(True), average(False)
    found.numbers = {
        **found.numbers,
        f"rho_within_corpora{tag}": within,
        f"rho_across_corpora{tag}": across,
    }
    caption = (
        "Each input and each model's best stage, from its first seed. Across corpora, both sides "
        "are cut to the smaller."
    )
    found.figures.append(
        heat_map(f"corpora-heat-map{tag}", f"ρ across corpora{tag}", caption, labels, rho)
    )
    found.tables += [
        Table(f"corpora{tag}", f"Inputs and best models across corpora{tag}", rows, caption, True),
        Table(f"corpora-jaccard{tag}", f"Jaccard by length of list{tag}", overlaps, caption),
    ]
    inputs = {
        (name(sides[i].corpus), name(sides[j].corpus)): value
        for (i, j), value in rho.items()
        if sides[i].who == sides[j].who == "input" and not isinstance(value, Undefined)
    }
    if inputs and not isinstance(within, Undefined) and not isinstance(across, Undefined):
        ranked = sorted(inputs.items(), key=lambda item: -item[1])
        listed = "; ".join(f"{a} and {b}, {value:.2f}" for (a, b), value in ranked[:6])
        found.statements.append(
            f"Among inputs and best models{tag}, mean ρ is {within:.2f} within a corpus and "
            f"{across:.2f} across corpora. The inputs, most alike first: {listed}."
        )
