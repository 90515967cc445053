"""What is compared across a whole study: its corpora, and its parsers."""

from collections import defaultdict
from collections.abc import Sequence

from harness import Findings, Series

from .corpora import compare_corpora
from .parsers import parser_table


def compare_study(study: Sequence[Series], top: int, longest: int) -> Findings:
    found, by_parser = Findings(), defaultdict(list)
    study = sorted(study, key=lambda series: series.model)  # whatever order they were named in
    for series in study:
        by_parser[series.parser].append(series)
    for parser, own in by_parser.items():
        if len({series.corpus for series in own}) > 1:
            tag = f" ({parser})" if len(by_parser) > 1 else ""
            of_corpora = compare_corpora(own, top, longest, tag)
            found.numbers = {**found.numbers, **of_corpora.numbers}
            found.tables += of_corpora.tables
            found.figures += of_corpora.figures
            found.statements += of_corpora.statements
    found.tables.append(parser_table(study, top))
    return found
