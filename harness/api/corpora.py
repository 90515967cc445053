"""Reading one corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from ..plugin.corpus import Corpus
from ..plugin.records import clean_utterances, name_of
from ..plugin.sources import class_sources
from ..reading.summary import CorpusSummary
from ..study.choices import Chosen
from ..study.matrix import choose_all, parsers_for
from ..study.settings import Study


def open_corpus(corpus: Any, **settings: Any) -> Corpus:
    """The corpus plugin for a path or a name, with its options checked."""
    return ready_corpus(corpus, Study.create(**settings)).plugin


def read_corpus(
    corpus: Any, words: int | None = None, *, summary: CorpusSummary | None = None, **settings: Any
) -> Iterator[str]:
    """A corpus's clean sentences in order or, with `words`, those that a run would draw.

    A `summary` is filled in as they are read.
    """
    study = Study.create(words=words, **settings)
    plugin = ready_corpus(corpus, study).plugin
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


def input_files(corpus: Any, **settings: Any) -> list[Path]:
    """Every file or folder that a command on this corpus reads: its own, a model's, a plugin's."""
    study = Study.create(**settings)
    chosen = ready_corpus(corpus, study)
    plugins = [chosen.plugin, *(each.plugin for each in parsers_for(chosen.plugin, study))]
    paths = list(study.plugin)
    for plugin in plugins:
        paths += [*plugin.paths(), *(class_sources(type(plugin)) or ())]
    return paths


def ready_corpus(given: Any, study: Study) -> Chosen[Corpus]:
    return choose_all("corpus", [given], study)[0].ready()
