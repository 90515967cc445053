"""The paragraphs on parsing, on the measures, and on the statistics."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from ...base.prose import listed, spelt_count
from ...runs.entries import Area
from ..selected_run import SelectedRun
from .record import Record, has_result

_TESTS = {
    "model-differences": "Learners were compared by paired t tests over the seeds that they "
    "shared, with Holm's correction within each measure and setting.",
    "model-differences-corpora": "Across corpora, learners were compared by Friedman's test, and "
    "then in pairs by Nemenyi's.",
    "parser-rankings": "The parsers' agreement on the order of the learners was measured by "
    "Kendall's τ.",
}


def trees_paragraph(record: Record) -> Iterator[str]:
    parsed = record.parts("treebank")
    for parser in record.labels["parser"]:
        yield record.described("parser", parser)
        corpora = dict.fromkeys(str(e.at.corpus) for e in parsed if e.at.parser == parser)
        if len(corpora) < len(record.corpora):
            yield f"It was used only for {listed(record.names('corpus', c) for c in corpora)}."
    if record.parts("constructicon"):
        yield (
            "Constructions were represented as catenae: sets of words that are connected in a "
            "dependency tree, with each word standing as its form, its part of speech or its "
            "relation."
        )
        for say in (_counting, _left_out, _frequency):
            yield from record.for_each_corpus(partial(say, record))


def measures_paragraph(record: Record) -> Iterator[str]:
    ordinary = [e for e in record.measured if e.at.model and not (e.at.reference or e.at.rearing)]
    trained = {entry.at.without("parser") for entry in record.trainings}
    every = list(dict.fromkeys(e.at for e in ordinary if e.at.without("parser") in trained))
    for metric in record.labels["metric"]:
        yield record.described("metric", metric)
        done = {entry.at for entry in ordinary if entry.metric == metric and has_result(entry)}
        if done and (left_out := [at for at in every if at not in done]):
            yield f"There is no such result for {record.which(left_out, every, 'or')}."
    for reference in record.labels["reference"]:
        own = (e for e in record.measured if e.at.reference == reference and has_result(e))
        metrics = dict.fromkeys(record.names("metric", entry.metric) for entry in own)
        if metrics:
            yield (
                f"We also computed {listed(metrics)} with a reference, "
                f"{record.names('reference', reference)}, taken whole in the input's place."
            )
            plugin = record.run.plugin("reference", reference)
            yield re.sub("^The corpus", "The reference", plugin.methods) if plugin else ""


def statistics_paragraph(record: Record) -> Iterator[str]:
    seeds = Counter(entry.at.without("seed") for entry in record.trainings)
    if max(seeds.values(), default=0) > 1:
        yield (
            "Results over several seeds are given as their mean, with its 95% t interval. It shows "
            "the variation between repeats on one corpus, and not that between corpora."
        )
    overview = record.run.stored(Area.OVERVIEW)
    tables = {table.name for each in overview for table in each.entry.tables}
    yield from (sentence for name, sentence in _TESTS.items() if name in tables)
    if isinstance(record.run, SelectedRun):
        whole = Record(record.run.whole).labels
        others = [
            spelt_count(len(whole[kind]) - len(record.labels[kind]), f"other {noun}")
            for kind, noun in (("model", "learner"), ("metric", "metric"))
            if len(whole[kind]) > len(record.labels[kind])
        ]
        if others:
            yield f"The study also had {listed(others)}, not reported here."


def _counting(record: Record, corpus: str) -> str:
    if not record.parts("constructicon", corpus):
        return ""
    settings = record.run.settings_on(corpus)
    return (
        f"All catenae of up to {settings['catena_size']} words were counted, in sentences of up to "
        f"{settings['max_length']} tokens."
    )


def _left_out(record: Record, corpus: str) -> str:
    if not record.parts("constructicon", corpus):
        return ""
    relations = [each for each in record.run.settings_on(corpus)["dropped"] if each != "punct"]
    if not relations:
        return "Punctuation was left out."
    return (
        f"Punctuation was left out, as was any word with the relation {listed(relations, 'or')}, "
        "together with its dependents."
    )


def _frequency(record: Record, corpus: str) -> str:
    if not record.parts("constructicon", corpus):
        return ""
    settings = record.run.settings_on(corpus)
    counted = "sentences that held it" if settings["frequency"] == "sentences" else "its instances"
    said = f"A catena's frequency was the number of {counted}"
    if settings["min_frequency"] > 1:
        return f"{said}, and one below {settings['min_frequency']} was treated as absent."
    return f"{said}."
