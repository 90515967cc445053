"""Inputs and best models across corpora, and one text across parsers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from harness import Constructicon, Findings, Sample, Series, Table, Undefined
from harness.helpers.text import count_words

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
    def order(self) -> Any:
        """A random order of its sentences, in which the first ones are a fair sample."""
        count = len(self.sample.sentences)
        return (
            np.arange(count)
            if self.sample.is_shuffled
            else np.random.default_rng(0).permutation(count)
        )

    @cached_property
    def running_words(self) -> Any:
        return np.cumsum([count_words(self.sample.sentences[index]) for index in self.order])

    def at_size(self, words: int) -> Constructicon:
        if words not in self._cut:
            whole = self.sample.constructicon
            sentences = int(np.searchsorted(self.running_words, words, side="right"))
            if self.sample.is_shuffled or sentences == len(self.order):
                self._cut[words] = whole.first(sentences)
            else:
                trees = self.sample.treebank.take(self.order[:sentences])
                self._cut[words] = Constructicon(trees, whole.rules, whole.threads)
        return self._cut[words]


def compare_study(study: Sequence[Series], top: int, longest: int) -> Findings:
    found, by_parser = Findings(), defaultdict(list)
    study = sorted(study, key=lambda series: series.model)  # whatever order they were named in
    for series in study:
        by_parser[series.parser].append(series)
    for parser, own in by_parser.items():
        if len({series.corpus for series in own}) > 1:
            tag = f" ({parser})" if len(by_parser) > 1 else ""
            _across_corpora(own, top, longest, found, tag)
    if rows := list(_across_parsers(study, top)):
        caption = "The constructicons that two parsers give for one and the same text."
        found.tables.append(
            Table(
                "parser-agreement", "Agreement of parsers", rows, caption, True, quotes_text=False
            )
        )
    return found


def _stem(label: str) -> str:
    return label.partition(".")[0]


def _parser_names(*labels: str) -> list[str]:
    plain = [label.partition(":")[0] for label in labels]
    return plain if len(set(plain)) == len(plain) else list(labels)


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
                    "text": f"{corpus} {who}" if several else who,
                    "parsers": " and ".join(_parser_names(first, second)),
                    **agreements([(a.constructicon, b.constructicon)], top)[0],
                }


def _across_corpora(study: list[Series], top: int, longest: int, found: Findings, tag: str) -> None:
    chosen: dict[tuple[str, str], Side] = {}
    order = [series.corpus for series in study]
    for series in sorted(study, key=lambda series: order.index(series.corpus)):
        chosen.setdefault((series.corpus, "input"), Side(series.corpus, "input", series.input))
        if not series.best.undefined:  # the first seed stands for its model
            side = Side(series.corpus, series.model, series.best)
            chosen.setdefault((series.corpus, series.model), side)
    sides, corpora = list(chosen.values()), {series.corpus for series in study}
    name: Callable[[str], str] = _stem if len({*map(_stem, corpora)}) == len(corpora) else str
    labels = [f"{name(side.corpus)} {side.who}" for side in sides]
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
        Table(
            f"corpora{tag}",
            f"Inputs and best models across corpora{tag}",
            rows,
            caption,
            True,
            quotes_text=False,
        ),
        Table(
            f"corpora-jaccard{tag}",
            f"Jaccard by length of list{tag}",
            overlaps,
            caption,
            quotes_text=False,
        ),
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
