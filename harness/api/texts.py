"""Reading, parsing, counting and comparing texts, with no training."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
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
from ..plugin.metric import OF_TEXT, OF_TREES, needs_trees
from ..plugin.records import clean_utterances, name_of
from ..plugin.sources import class_sources
from ..reading.summary import CorpusSummary
from ..study.choices import Chosen
from ..study.coordinates import Coordinates
from ..study.matrix import choose_all, chosen_for, parsers_for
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
    if size := study.sizes[-1]:
        from numpy.random import default_rng

        from ..text.sampling import draw, lots_by_sentence

        rng = default_rng(study.split_seed_for(study.seeds[0]))
        drawn = draw(sentences, size, lots_by_sentence(rng))
        if not drawn:
            raise HarnessError(f"{name_of(plugin)}: no sentence fits in --words {size}. Raise it.")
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
    with _planned([_corpus(corpus, study)], study, jobs, own_trees=False) as (graph, [sample]):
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
    return Constructicon(trees, study.only(Rules), jobs or cpu_count()).top(top, kind)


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
    study = Study.create(parser=parser or [], **settings)
    # By default, only the metrics that need no model.
    every = chosen_for("metric", study)
    of_texts = OF_TEXT | OF_TREES
    metrics = [each.ready() for each in every if study.metric or {*each.plugin.needs} <= of_texts]
    for metric in metrics:
        if not metric.plugin.defines("measure"):
            raise HarnessError(f"{metric.plugin.plugin_name} needs stages. Use `harness run`.")
    corpora = [_corpus(a, study), _corpus(b, study)]
    parses = any(needs_trees(metric.plugin) for metric in metrics)
    with _planned(corpora, study, jobs, own_trees=not parser, parses=parses, in_words=True) as (
        graph,
        samples,
    ):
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


def input_files(corpus: Any, **settings: Any) -> list[Path]:
    """Every file or folder that a command on this corpus reads: its own, a model's, a plugin's."""
    study = Study.create(**settings)
    chosen = _corpus(corpus, study)
    plugins = [chosen.plugin, *(each.plugin for each in parsers_for(chosen.plugin, study))]
    paths = list(study.plugin)
    for plugin in plugins:
        paths += [*plugin.paths(), *(class_sources(type(plugin)) or ())]
    return paths


def _corpus(given: Any, study: Study) -> Chosen[Corpus]:
    return choose_all("corpus", [given], study)[0].ready()


@contextmanager
def _planned(
    corpora: list[Chosen[Corpus]],
    study: Study,
    jobs: int | None,
    own_trees: bool,
    parses: bool = True,
    in_words: bool = False,
) -> Iterator[tuple[Graph, list[PlannedSample]]]:
    """The corpora read whole, as samples with one parser for those that need one.

    With `in_words`, that parser puts spaces between the words of a script that has none.
    """
    if len(study.parser) > 1:
        raise HarnessError("Give one parser here. `harness run` takes several.")
    unparsed = [each for each in corpora if not (own_trees and each.plugin.defines("trees"))]
    # A parser that a corpus trains for itself must not be used on another corpus.
    leading = min(unparsed or corpora, key=lambda corpus: corpus.plugin.trains_parser).plugin
    with Graph.open(jobs, study.plugin) as graph:
        annotator = Annotator(graph, study, leading, parsers_for(leading, study)[0])
        texts = [plan_reading(graph, each, own_trees=each not in unparsed) for each in corpora]
        graph.require(texts)
        samples = []
        for corpus, text in zip(corpora, texts, strict=True):
            tokenize = in_words and annotator.facts(text).is_unspaced
            if corpus in unparsed and (parses or tokenize):
                annotator.accept(text, corpus.plugin)
            at = Coordinates(corpus=corpus.label)
            samples.append(whole_text(corpus, text, at, annotator, tokenize))
            if corpus not in unparsed:
                samples[-1].planned["treebank"] = text
        yield graph, samples
