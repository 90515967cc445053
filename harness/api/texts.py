"""Reading, parsing, counting and comparing texts, with no training."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from loky import cpu_count

from ..base.errors import HarnessError, Undefined
from ..base.labels import short
from ..engine.graph import Graph
from ..engine.steps import Step
from ..pipeline import measuring, parsing, texts
from ..pipeline.annotator import Annotator, Text
from ..plugin.corpus import Corpus
from ..plugin.metric import OF_TEXT
from ..plugin.records import clean_utterances, name_of
from ..plugin.registry import load_registry
from ..reading.summary import CorpusSummary
from ..study.choices import Chosen, choose
from ..study.matrix import Source, choose_all
from ..study.settings import Study

if TYPE_CHECKING:
    from ..catenae.lists import Catenae, Kind
    from ..text.treebank import Treebank


def open_corpus(corpus: Any, **settings: Any) -> Corpus:
    """The corpus plugin for a path or a name, with its options checked."""
    return _corpus(corpus, Study.create(**settings)).plugin


def read_corpus(
    corpus: Any, words: int | None = None, *, summary: CorpusSummary | None = None, **settings: Any
) -> Iterator[str]:
    """A corpus's clean sentences in order or, with `words`, those that a run would draw.

    A `summary` is filled in as they are read.
    """
    study = Study.create(words=words, **settings)
    plugin = _corpus(corpus, study).plugin
    sentences: Iterator[str] = (each.text for each in clean_utterances(plugin, summary))
    if study.words is not None:
        from numpy.random import default_rng

        from ..text.sampling import draw

        drawn = draw(sentences, study.words, default_rng(study.split_seed))
        if not drawn:
            name = name_of(plugin)
            raise HarnessError(f"{name}: no sentence fits in --words {study.words}. Raise it.")
        sentences = iter(drawn)
    return summary.measuring(sentences) if summary else sentences


def describe_corpus(corpus: Any, words: int | None = None, **settings: Any) -> CorpusSummary:
    """What reading a corpus keeps and leaves out, with sizes and sentence lengths."""
    summary = CorpusSummary()
    for _ in read_corpus(corpus, words, summary=summary, **settings):
        pass
    return summary


def parse(
    corpus: Any, parser: Any = None, *, jobs: int | None = None, **settings: Any
) -> "Treebank":
    """Parse a corpus's sentences, on all cores."""
    from ..text.treebank import Treebank

    study = Study.create(parser=parser or [], **settings)
    with _planned([_corpus(corpus, study)], study, jobs, own_trees=False) as (annotator, [text]):
        step = annotator.treebank(text)
        annotator.graph.run()
        return Treebank.load(annotator.graph.result(step).path)


def count_catenae(
    source: Any,
    parser: Any = None,
    top: int | None = 10_000,
    *,
    kind: "Kind" = "all",
    min_frequency: int = 1,
    jobs: int | None = None,
    **settings: Any,
) -> "Catenae":
    """The catenae of highest MI in a corpus or a `Treebank`, or all of them for `top=None`.

    A corpus's own trees are used unless a parser is named.
    """
    from ..catenae.constructicon import Constructicon
    from ..text.treebank import Treebank

    study = Study.create(min_frequency=min_frequency, **settings)

    def trees() -> Treebank:
        if isinstance(source, Treebank):
            return source
        own = None if parser else _corpus(source, study).plugin.trees()
        return own or parse(source, parser, jobs=jobs, **settings)

    return Constructicon(trees(), study.rules, jobs or cpu_count()).top(top, kind)


def compare(
    a: Any, b: Any, parser: Any = None, *, jobs: int | None = None, **settings: Any
) -> dict[str, float | Undefined]:
    """Measure text or treebank `b` against `a`, as a stage is measured against its input."""
    study = Study.create(parser=parser or [], **settings)
    chosen = choose_all("metric", study.metric, study, load_registry(study.plugin))
    # By default, only the metrics that need no model.
    metrics = [m.plugin.ready() for m in chosen if study.metric or {*m.plugin.needs} <= OF_TEXT]
    corpora = [_corpus(a, study), _corpus(b, study)]
    with _planned(corpora, study, jobs, own_trees=not parser) as (annotator, [first, second]):
        graph, steps = annotator.graph, []
        for metric in metrics:
            if not metric.defines("measure"):
                raise HarnessError(f"{metric.plugin_name} needs stages. Use `harness run`.")
            input = {"folders": {"text": first.source, **annotator.folders(first, metric)}}
            if metric.defines("prepare"):
                step = Step("prepare", measuring.prepare, {"metric": metric, "input": input})
                input = {"folders": {**input["folders"], "kept": graph.add(step)}}
            sample = {"folders": annotator.folders(second, metric)}
            arguments = {"metric": metric, "sample": sample, "input": input}
            steps.append(graph.add(Step("compare", measuring.measure, arguments)))
        graph.run()
        found: dict[str, float | Undefined] = {}
        for step in steps:
            for name, value in graph.result(step).facts["numbers"].items():
                found[name] = Undefined(value) if isinstance(value, str) else value
        for side, text in (("a", first), ("b", second)):
            found[f"words_{side}"] = graph.result(text.source).facts["words"]
    return found


def _corpus(given: Any, study: Study) -> Chosen[Corpus]:
    chosen = choose("corpus", given, load_registry(study.plugin), study.preset)
    return replace(chosen, plugin=chosen.plugin.ready())


@contextmanager
def _planned(
    corpora: list[Chosen[Corpus]], study: Study, jobs: int | None, own_trees: bool
) -> Iterator[tuple[Annotator, list[Text]]]:
    """The corpora read whole, and one parser for those that need one."""
    if len(study.parser) > 1:
        raise HarnessError("Give one parser here. `harness run` takes several.")
    with Graph.open(jobs, study.plugin) as graph:
        planned, unparsed = [], []
        for corpus in corpora:
            has_trees = own_trees and corpus.plugin.defines("trees")
            work = parsing.read_trees if has_trees else texts.read_corpus
            step = graph.add(Step(f"read {short(corpus.label)}", work, {"corpus": corpus.plugin}))
            planned.append(Text(short(corpus.label), step, 0, treebank=step if has_trees else None))
            unparsed += [] if has_trees else [corpus]
        graph.run()
        for text in planned:
            text.words = graph.result(text.source).facts["words"]
        # A parser that a corpus trains for itself must not be used on another corpus.
        leading = min(unparsed or corpora, key=lambda corpus: corpus.plugin.trains_parser)
        registry = load_registry(study.plugin)
        parser = Source.create(leading, study, registry).parsers[0] if unparsed else None
        annotator = Annotator(graph, parser, leading.plugin, study)
        graph.require(
            [s for text in planned if not text.treebank for s in annotator.checks(text.source)]
        )
        yield annotator, planned
