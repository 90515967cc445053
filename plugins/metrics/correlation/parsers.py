"""One text's catenae under different parsers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from harness import Sample, Series, Table

from .agreement import agreements


def parser_table(study: Sequence[Series], top: int) -> Table:
    rows = list(_rows(study, top))
    title = "Agreement of parsers"
    caption = "The constructicons that two parsers give for one and the same text."
    return Table("parser-agreement", title, rows, caption, in_terminal=True, quotes_text=False)


def _rows(study: Sequence[Series], top: int) -> Iterator[dict[str, Any]]:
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


def _parser_names(*labels: str) -> list[str]:
    plain = [label.partition(":")[0] for label in labels]
    return plain if len(set(plain)) == len(plain) else list(labels)
