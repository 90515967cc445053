"""The record of a run, from which it can be repeated. Its paths start from the run's folder."""

import platform
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from ..base.folders import cache_folder
from ..base.labels import short
from ..base.paths import PathRemover, relative_to
from ..engine.fingerprints import library_version
from ..pipeline.plan import Plan
from ..plugin.component import Component
from ..plugin.corpus import Corpus
from ..study.choices import Chosen
from ..study.matrix import choose_all
from .drafts import Draft

_CORE = ("langacq-harness", "numpy", "numba", "pyarrow", "scipy")


@dataclass(frozen=True, kw_only=True)
class PluginRecord:
    """What the report says of a plugin."""

    methods: str = ""
    citations: list[str] = field(default_factory=list)
    departure: str = ""
    """How its options differ from the paper's."""
    notice: str = ""
    comes_split: bool = False
    private: list[str] = field(default_factory=list)
    """The file names and free text among its options that its label keeps out of sight."""


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    study: dict[str, Any]
    """Every setting, as a study file would give it."""
    versions: dict[str, str]
    inputs: dict[str, str]
    """The digest of each file or folder that the user gave."""
    failures: list[str]
    warnings: list[str]
    plugins: dict[str, dict[str, PluginRecord]]
    """By setting and label. A parser that parsed nothing is not among them."""
    ingredients: dict[str, str]
    """Those of all its entries."""


def describe_run(plan: Plan, drafts: list[Draft], folder: Path) -> RunRecord:
    matrix, study = plan.matrix, plan.study
    named: dict[str, list[Chosen[Any]]] = {
        "corpus": matrix.corpora,
        "reference": matrix.references,
        "rearing": matrix.rearings,
        "model": matrix.models,
        "parser": choose_all("parser", study.parser, study),
        "metric": matrix.metrics,
    }
    used = named | {"parser": [each.parser for each in plan.annotators if each.is_used]}
    plugins = [each.plugin for chosen in used.values() for each in chosen]
    libraries = {*_CORE, *(name for plugin in plugins for name in plugin.libraries)}
    paths = [*matrix.paths(), *(path for plugin in plugins for path in plugin.paths())]
    remover = PathRemover(paths)
    return RunRecord(
        study={
            **{name: [each.table(folder) for each in chosen] for name, chosen in named.items()},
            "plugin": [relative_to(file, folder) for file in study.plugin],
            **study.settings(),
        },
        versions={
            "python": platform.python_version(),
            **{name: library_version(name) for name in sorted(libraries)},
        },
        inputs={
            _place(path, folder): plan.graph.fingerprints.watched(path).digest for path in paths
        },
        failures=[remover.from_message(each) for each in plan.graph.failures()],
        warnings=[remover.from_message(each) for each in plan.graph.warnings],
        plugins={
            name: {each.label: _describe(each) for each in chosen} for name, chosen in used.items()
        },
        ingredients={
            name: value for draft in drafts for name, value in draft.entry.ingredients.items()
        },
    )


def _place(path: Path, folder: Path) -> str:
    """A download is no part of the user's project, and the way to it would pass their name."""
    return f"downloads/{path.name}" if cache_folder() in path.parents else relative_to(path, folder)


def _describe(chosen: Chosen[Any]) -> PluginRecord:
    plugin: Component = chosen.plugin
    paper = plugin.presets.get("paper", {})
    other = [f"{name}={value}" for name, value in paper.items() if getattr(plugin, name) != value]
    return PluginRecord(
        methods=plugin.methods(),
        citations=list(plugin.citations),
        departure=f"The paper's {plugin.plugin_name} has {', '.join(other)}." if other else "",
        notice=plugin.notice if isinstance(plugin, Corpus) else "",
        comes_split=plugin.defines("splits"),
        private=[each for each in _names_in(plugin) if each not in short(chosen.label)],
    )


def _names_in(plugin: Component) -> list[str]:
    """What the user wrote that might be a person's name."""
    if plugin.kind not in ("corpus", "model"):
        return []
    names = [path.name for path in plugin.paths()]
    for option in sorted(plugin.model_fields_set):
        annotation, value = type(plugin).model_fields[option].annotation, getattr(plugin, option)
        if isinstance(value, str) and value and str in (annotation, *get_args(annotation)):
            names.append(value)
        elif isinstance(value, tuple):  # such as speakers, where `all` or `child` is no name
            names += [each for each in value if isinstance(each, str) and not each.islower()]
    return names
