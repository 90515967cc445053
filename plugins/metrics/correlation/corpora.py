"""Inputs and best models across corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from harness import Constructicon, Findings, Sample, Series, Table, Undefined
from harness.helpers.text import count_words

from .agreement import Number, agreements, jaccard, mean
from .heatmap import heat_map

_CAPTION = (
    "Each input and each model's best stage, from its first seed. Across corpora, both sides are "
    "cut to the smaller."
)
_PAIRS_IN_THE_STATEMENT = 6


@dataclass(eq=False)
class Side:
    corpus: str
    who: str
    """`input`, or a model."""
    sample: Sample
    _cut: dict[int, Constructicon] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.corpus} {self.who}"

    @property
    def words(self) -> int:
        return int(self.running_words[-1])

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


@dataclass(frozen=True)
class Pair:
    a: Side
    b: Side

    @property
    def is_within_corpus(self) -> bool:
        return self.a.corpus == self.b.corpus

    @property
    def words(self) -> int:
        return min(self.a.words, self.b.words)

    @property
    def labels(self) -> dict[str, str]:
        return {"a": self.a.label, "b": self.b.label}

    @property
    def constructicons(self) -> tuple[Constructicon, Constructicon]:
        if self.is_within_corpus:
            return self.a.at_size(self.a.words), self.b.at_size(self.b.words)
        return self.a.at_size(self.words), self.b.at_size(self.words)


def compare_corpora(study: Sequence[Series], top: int, longest: int, tag: str) -> Findings:
    """Under one parser. `tag` ends the names and titles, to tell them from another parser's."""
    sides = _sides(study)
    pairs = [Pair(a, b) for a, b in combinations(sides, 2)]
    measured = dict(zip(pairs, agreements([p.constructicons for p in pairs], top), strict=True))
    rho = {pair: each["ρ"] for pair, each in measured.items()}
    within = _average([rho[pair] for pair in pairs if pair.is_within_corpus])
    across = _average([rho[pair] for pair in pairs if not pair.is_within_corpus])

    rows = [{**pair.labels, "words": pair.words, **each} for pair, each in measured.items()]
    title = f"Inputs and best models across corpora{tag}"
    table = Table(f"corpora{tag}", title, rows, _CAPTION, in_terminal=True, quotes_text=False)
    cells = {(sides.index(pair.a), sides.index(pair.b)): value for pair, value in rho.items()}
    labels = [side.label for side in sides]
    figure = heat_map(f"corpora-heat-map{tag}", f"ρ across corpora{tag}", _CAPTION, labels, cells)
    return Findings(
        numbers={f"rho_within_corpora{tag}": within, f"rho_across_corpora{tag}": across},
        tables=[table, _jaccard_table(pairs, longest, tag)],
        figures=[figure],
        statements=_statements(rho, within, across, tag),
    )


def _sides(study: Sequence[Series]) -> list[Side]:
    """Corpus by corpus. The first seed stands for its model."""
    names = {series.corpus: series.corpus.partition(".")[0] for series in study}
    if len(set(names.values())) < len(names):
        names = {corpus: corpus for corpus in names}
    sides = []
    for corpus, name in names.items():
        samples: dict[str, Sample] = {}
        for series in (each for each in study if each.corpus == corpus):
            samples.setdefault("input", series.input)
            if not series.best.undefined:
                samples.setdefault(series.model, series.best)
        sides += [Side(name, who, sample) for who, sample in samples.items()]
    return sides


def _average(values: list[Number]) -> Number:
    defined = [value for value in values if not isinstance(value, Undefined)]
    return mean(*defined) if defined else Undefined("no such pair of samples has a ρ")


def _jaccard_table(pairs: list[Pair], longest: int, tag: str) -> Table:
    """Of the inputs, and of each model with itself on another corpus."""
    lengths = sorted({longest, *(n for n in (10_000, 100_000) if n < longest)})
    rows = []
    for pair in (each for each in pairs if each.a.who == each.b.who):
        first, second = (each.top(longest) for each in pair.constructicons)
        by_length = {f"top {n:,}": jaccard(first[:n], second[:n]) for n in lengths}
        rows.append({**pair.labels, **by_length, "shorter list": min(len(first), len(second))})
    title = f"Jaccard by length of list{tag}"
    return Table(f"corpora-jaccard{tag}", title, rows, _CAPTION, quotes_text=False)


def _statements(rho: dict[Pair, Number], within: Number, across: Number, tag: str) -> list[str]:
    inputs = {
        f"{pair.a.corpus} and {pair.b.corpus}": value
        for pair, value in rho.items()
        if pair.a.who == pair.b.who == "input" and not isinstance(value, Undefined)
    }
    if not inputs or isinstance(within, Undefined) or isinstance(across, Undefined):
        return []
    most_alike = sorted(inputs, key=lambda names: -inputs[names])[:_PAIRS_IN_THE_STATEMENT]
    listed = "; ".join(f"{names}, {inputs[names]:.2f}" for names in most_alike)
    return [
        f"Among inputs and best models{tag}, mean ρ is {within:.2f} within a corpus and "
        f"{across:.2f} across corpora. The inputs, most alike first: {listed}."
    ]
