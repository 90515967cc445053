"""A study with its plugins found, checked and ready."""

from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, Self

from ..base.errors import HarnessError
from ..plugin.corpus import Corpus, FileCorpus
from ..plugin.metric import Metric
from ..plugin.model import Model
from ..plugin.parser import Parser
from ..plugin.registry import Registry, load_registry
from ..text.language import require_language
from .choices import Choice, Chosen, choose
from .settings import Study

CONTROLS = ("held-out", "parrot", "shuffled")


@dataclass(frozen=True)
class Source:
    """A corpus with the parsers to use on it."""

    corpus: Chosen[Corpus]
    parsers: list[Chosen[Parser]]

    @classmethod
    def create(cls, corpus: Chosen[Corpus], study: Study, registry: Registry) -> Self:
        given: list[Any] = study.parser or [*filter(None, [corpus.plugin.default_parser()])]
        chosen = choose_all("parser", given, study, registry)
        parsers = [_ready_for(corpus, parser) for parser in chosen]
        return cls(corpus, parsers)


@dataclass(frozen=True)
class Matrix:
    study: Study
    sources: list[Source]
    models: list[Chosen[Model]]
    metrics: list[Chosen[Metric]]
    asked_parsers: list[Chosen[Parser]]
    """Those that the study names, if any, before they are made ready for each corpus."""

    @classmethod
    def create(cls, study: Study) -> Self:
        registry = load_registry(study.plugin)
        seeds = list(dict.fromkeys(study.seed)) or [1]
        study = study.model_copy(update={"seed": seeds})
        corpora, models, metrics = (
            [_ready(each) for each in choose_all(kind, getattr(study, kind), study, registry)]
            for kind in ("corpus", "model", "metric")
        )
        for model in models:
            if model.label in CONTROLS:
                raise HarnessError(f"{model.label} is a control's name. Give the model a label=.")
        for metric, corpus in product(metrics, corpora):
            metric.plugin.check(corpus.plugin)
        sources = [Source.create(corpus, study, registry) for corpus in corpora]
        asked = choose_all("parser", study.parser, study, registry) if study.parser else []
        return cls(study, sources, models, metrics, asked)


def trained_on(corpus: Corpus, parser: Parser) -> bool:
    """Whether the parser gets its model from this corpus's own trees."""
    return corpus.trains_parser and parser.wants_training()


def choose_all(kind: str, given: list[Any], study: Study, registry: Registry) -> list[Chosen[Any]]:
    """The plugins that the user gave, each once, or else the default ones."""
    defaults = [
        registry.find(kind, cls.plugin_name)
        for cls in registry.classes(kind)
        if cls.is_default and not issubclass(cls, FileCorpus)
    ]
    chosen: dict[str, Chosen[Any]] = {}
    for each in given or defaults:
        one = choose(kind, Choice.read(each), registry, study.preset)
        if chosen.setdefault(one.label, one) != one:
            raise HarnessError(f"Two of the {kind}s are called {one.label}. Give one a label=.")
    if not chosen:
        raise HarnessError(f"No {kind} is given or installed. Name one with --{kind}.")
    return list(chosen.values())


def _ready_for(corpus: Chosen[Corpus], parser: Chosen[Parser]) -> Chosen[Parser]:
    if trained_on(corpus.plugin, parser.plugin):
        return parser
    language = parser.plugin.assumed_language()
    try:
        return _ready(replace(parser, assumed_language=language))
    except HarnessError:
        if language:  # advice on getting the default model would mislead if it is the wrong one
            sentences = list(islice(corpus.plugin.sentences(), 2_000))
            require_language(sentences, language, corpus.label, parser.plugin.plugin_name)
        raise


def _ready(chosen: Chosen[Any]) -> Chosen[Any]:
    return replace(chosen, plugin=chosen.plugin.ready())
