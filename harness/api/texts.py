"""Parsing, counting and comparing whole texts, with no training."""

from typing import TYPE_CHECKING, Any

from loky import cpu_count

from ..base.errors import HarnessError, Undefined
from ..catenae.rules import Rules
from ..engine.graph import Graph
from ..engine.steps import Step
from ..pipeline.annotator import Annotator
from ..pipeline.measures import Measurer
from ..pipeline.samples import PlannedSample, plan_reading, whole_text
from ..plugin.corpus import Corpus
from ..plugin.findings import SavedFindings
from ..plugin.metric import OF_TEXT, OF_TREES, Metric, needs_trees
from ..study.choices import Chosen
from ..study.coordinates import Coordinates
from ..study.matrix import chosen_for, parsers_for
from ..study.settings import Study
from .corpora import open_corpus, ready_corpus

if TYPE_CHECKING:
    from ..catenae.lists import Catenae, Kind
    from ..text.treebank import Treebank


def parse(
    corpus: Any, parser: Any = None, *, jobs: int | None = None, **settings: Any
) -> "Treebank":
    """Parse a corpus's sentences, on all cores."""
    from ..text.treebank import Treebank

    study = _with_one_parser(parser, settings)
    corpora = [ready_corpus(corpus, study)]
    with Graph.open(jobs, study.plugin) as graph:
        [sample] = _whole_texts(graph, corpora, study, own_trees=False)
        step = sample.part("treebank")
        graph.run()
        return Treebank.load(graph.result(step).path)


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
    from ..catenae.lists import check_kind

    check_kind(kind)
    study = Study.create(min_frequency=min_frequency, **settings)
    trees = trees_of(source, parser, jobs=jobs, **settings)
    constructicon = Constructicon(trees, study.only(Rules), jobs or cpu_count())
    del trees  # which takes more memory than the counting
    return constructicon.top(top, kind)


def trees_of(source: Any, parser: Any, *, jobs: int | None, **settings: Any) -> "Treebank":
    """A corpus's own trees, unless it has none or a parser is named."""
    from ..text.treebank import Treebank

    if isinstance(source, Treebank):
        return source
    own = None if parser else open_corpus(source, **settings).trees()
    return own or parse(source, parser, jobs=jobs, **settings)


def compare(
    a: Any, b: Any, parser: Any = None, *, jobs: int | None = None, **settings: Any
) -> dict[str, float | Undefined]:
    """Measure text or treebank `b` against `a`, as a stage is measured against its input."""
    study = _with_one_parser(parser, settings)
    metrics = _metrics_of_texts(study)
    corpora = [ready_corpus(a, study), ready_corpus(b, study)]
    parses = any(needs_trees(metric.plugin) for metric in metrics)
    with Graph.open(jobs, study.plugin) as graph:
        samples = _whole_texts(
            graph, corpora, study, own_trees=not parser, parses=parses, in_words=True
        )
        first, second = samples
        sizes = [each.annotator.facts(each.part("text")).words for each in samples]
        steps = [Measurer(metric, first, sizes[0]).measure(second) for metric in metrics]
        graph.run()
        found: dict[str, float | Undefined] = {}
        for step in steps:
            assert isinstance(step, Step)
            for name, result in SavedFindings.load(graph.result(step).path).numbers.items():
                found[name] = Undefined(result.note) if result.value is None else result.value
    return {**found, "words_a": sizes[0], "words_b": sizes[1]}


def _with_one_parser(parser: Any, settings: dict[str, Any]) -> Study:
    study = Study.create(parser=parser or [], **settings)
    if len(study.parser) > 1:
        raise HarnessError("Give one parser here. `harness run` takes several.")
    return study


def _metrics_of_texts(study: Study) -> list[Chosen[Metric]]:
    """Those that the user gave, or else the default ones that need no model."""
    metrics = chosen_for("metric", study)
    if not study.metric:
        metrics = [each for each in metrics if set(each.plugin.needs) <= OF_TEXT | OF_TREES]
    for metric in metrics:
        if not metric.plugin.defines("measure"):
            raise HarnessError(f"{metric.plugin.plugin_name} needs stages. Use `harness run`.")
    return [metric.ready() for metric in metrics]


def _whole_texts(
    graph: Graph,
    corpora: list[Chosen[Corpus]],
    study: Study,
    own_trees: bool,
    parses: bool = True,
    in_words: bool = False,
) -> list[PlannedSample]:
    """The corpora read whole, as samples with one parser for those that need one.

    With `in_words`, that parser puts spaces between the words of a script that has none.
    """
    unparsed = [each for each in corpora if not (own_trees and each.plugin.defines("trees"))]
    # A parser that a corpus trains for itself must not be used on another corpus.
    leading = min(unparsed or corpora, key=lambda corpus: corpus.plugin.trains_parser).plugin
    annotator = Annotator(graph, study, leading, parsers_for(leading, study)[0])
    texts = [plan_reading(graph, each, own_trees=each not in unparsed) for each in corpora]
    graph.require(texts)
    samples = []
    for corpus, text in zip(corpora, texts, strict=True):
        tokenize = in_words and annotator.facts(text).is_unspaced
        if corpus in unparsed and (parses or tokenize):
            annotator.accept(text, corpus.plugin)
        sample = whole_text(corpus, text, Coordinates(corpus=corpus.label), annotator, tokenize)
        if corpus not in unparsed:
            sample.planned["treebank"] = text
        samples.append(sample)
    return samples
