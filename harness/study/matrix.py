"""A study with its plugins found and checked."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Self

from ..base.errors import HarnessError
from ..plugin.corpus import Corpus, FileCorpus
from ..plugin.metric import Metric, takes_reference
from ..plugin.model import Model
from ..plugin.parser import Parser
from ..plugin.rearing import Rearing
from ..plugin.registry import PLURALS, load_registry
from .choices import KINDS, Chosen
from .choosing import choose
from .coordinates import AXES, CONTROLS, INPUT, REFERENCE
from .respelling import is_respelling
from .settings import Study


@dataclass(frozen=True)
class Matrix:
    """All but the parsers are ready. Those are fetched only if something is to be parsed."""

    study: Study
    corpora: list[Chosen[Corpus]]
    references: list[Chosen[Corpus]]
    rearings: list[Chosen[Rearing]]
    models: list[Chosen[Model]]
    metrics: list[Chosen[Metric]]
    parsers: dict[str, list[Chosen[Parser]]]
    """By the corpus's label."""

    @classmethod
    def create(cls, study: Study) -> Self:
        corpora = _ready(chosen_for("corpus", study))
        models = _ready(chosen_for("model", study))
        rearings = _ready(choose_all("rearing", study.rearings, study))
        metrics = _ready(_metrics_for(rearings, study))
        references = _ready(choose_all("reference", study.reference, study))
        parsers = {corpus.label: parsers_for(corpus.plugin, study) for corpus in corpora}
        matrix = cls(study, corpora, references, rearings, models, metrics, parsers)
        matrix._check_labels()
        matrix._check_rearings()
        matrix._check_references()
        for metric, corpus in product(metrics, corpora):
            metric.plugin.check(corpus.plugin)
        return matrix

    def paths(self) -> list[Path]:
        """The files and folders that the user gave."""
        parsers = (parser for own in self.parsers.values() for parser in own)
        chosen: list[Chosen[Any]] = [
            *self.corpora,
            *self.references,
            *self.rearings,
            *self.models,
            *self.metrics,
            *parsers,
        ]
        given = [path for each in chosen for path in each.plugin.paths()]
        return [path.resolve() for path in [*given, *self.study.plugin]]

    @property
    def varying(self) -> list[str]:
        """The axes on which the study has several values."""
        several = [axis for axis in AXES if len(getattr(self.study, axis, ())) > 1]
        return [*several, "rearing"] if self.rearings else several

    def _check_labels(self) -> None:
        taken = [*CONTROLS, "controls", INPUT]
        if self.references:
            taken.append(REFERENCE)
        for model in self.models:
            if model.label in taken:
                raise HarnessError(f"{model.label} names another sample. Give the model a label=.")

    def _check_rearings(self) -> None:
        if self.rearings and not any(model.plugin.can_be_reared() for model in self.models):
            raise HarnessError(
                "No model here learns from the input, so none can be reared. Add one."
            )
        withholds = any(rearing.plugin.defines("targets") for rearing in self.rearings)
        for metric in self.metrics:
            if _measures_only_rearings(metric.plugin) and not withholds:
                raise HarnessError(
                    f"{metric.label} measures learners that were reared without something. "
                    "Add --without, or leave the metric out."
                )

    def _check_references(self) -> None:
        if self.references and not any(takes_reference(metric.plugin) for metric in self.metrics):
            raise HarnessError(
                "No metric here compares text, so --reference would do nothing. Add one that does."
            )
        for reference, corpus in product(self.references, self.corpora):
            if reference.plugin == corpus.plugin:
                raise HarnessError(
                    f"{reference.label} is the corpus itself, held-out text and all. "
                    "Give --reference another text, or choose other speakers in it."
                )


def _ready(chosen: list[Chosen[Any]]) -> list[Chosen[Any]]:
    return [each.ready() for each in chosen]


def _metrics_for(rearings: list[Chosen[Rearing]], study: Study) -> list[Chosen[Metric]]:
    """Those that the user gave, or else those that each rearing asks for, or the default ones."""
    if study.metric or not rearings:
        return chosen_for("metric", study)
    asked = [name for each in rearings for name in each.plugin.metrics]
    metrics = choose_all("metric", asked, study)
    if not all(each.plugin.metrics for each in rearings):
        metrics = chosen_for("metric", study) + metrics
    return list({metric.label: metric for metric in metrics}.values())


def parsers_for(corpus: Corpus, study: Study) -> list[Chosen[Parser]]:
    """Those that the user gave, or else the corpus's own choice, or else the default."""
    own = corpus.default_parser()
    if own and not study.parser:
        return choose_all("parser", [own], study)
    return chosen_for("parser", study)


def chosen_for(kind: str, study: Study) -> list[Chosen[Any]]:
    """The plugins of one kind that the user gave, or else the default ones."""
    registry = load_registry(study.plugin)
    given = getattr(study, kind) or [
        registry.find(kind, cls.plugin_name)
        for cls in registry.classes(kind)
        if cls.is_default and not issubclass(cls, FileCorpus)  # that is the default for files
    ]
    if not given:
        raise HarnessError(f"No {kind} is given or installed. Name one with --{kind}.")
    return choose_all(kind, given, study)


def choose_all(setting: str, given: list[Any], study: Study) -> list[Chosen[Any]]:
    """Each of these plugins once."""
    kind, registry = KINDS[setting], load_registry(study.plugin)
    chosen: dict[str, Chosen[Any]] = {}
    for each in given:
        one = choose(kind, each, registry, study.preset)
        if any(is_respelling(one, other) for other in chosen.values()):
            continue
        if chosen.setdefault(one.label, one) != one:
            raise HarnessError(
                f"Two of the {PLURALS[kind]} are called {one.label}. Give one a label=."
            )
    return list(chosen.values())


def _measures_only_rearings(metric: Metric) -> bool:
    others = [method for method in Metric.one_of if method != "measure_rearing"]
    return not any(metric.defines(method) for method in others)
