"""The record of a run from which it can be repeated."""

import platform
from pathlib import Path
from typing import Any

from ..engine.fingerprints import library_version
from ..pipeline.plan import Plan
from ..plugin.component import Component
from ..plugin.corpus import Corpus
from ..plugin.registry import PLURALS
from ..study.choices import Chosen

_CORE = ("langacq-harness", "numpy", "numba", "pyarrow", "scipy")


def describe_run(plan: Plan) -> dict[str, Any]:
    matrix = plan.matrix
    corpora = [source.corpus for source in matrix.sources]
    parsers = [parser for source in matrix.sources for parser in source.parsers]
    chosen: list[Chosen[Any]] = [*corpora, *matrix.models, *parsers, *matrix.metrics]
    files = [file.resolve() for file in matrix.study.plugin]
    paths = [value for each in chosen for _, value in each.plugin if isinstance(value, Path)]
    libraries = {*_CORE, *(name for each in chosen for name in each.plugin.libraries)}
    return {
        "study": {
            "corpus": [each.table() for each in corpora],
            "model": [each.table() for each in matrix.models],
            "parser": [each.table() for each in matrix.asked_parsers],
            "metric": [each.table() for each in matrix.metrics],
            "plugin": [str(file) for file in files],
            **matrix.study.settings(),
        },
        "versions": {
            "python": platform.python_version(),
            **{name: library_version(name) for name in sorted(libraries)},
        },
        "inputs": {str(path): plan.graph.fingerprints.content(path) for path in [*paths, *files]},
        "failures": plan.graph.failures(),
        "warnings": plan.graph.warnings,
        "plugins": {
            kind: {e.label: _describe(e.plugin, plan) for e in chosen if e.plugin.kind == kind}
            for kind in PLURALS
        },
    }


def _describe(plugin: Component, plan: Plan) -> dict[str, Any]:
    paper = plugin.presets.get("paper", {})
    other = [f"{name} {value}" for name, value in paper.items() if getattr(plugin, name) != value]
    return {
        "fingerprint": plan.graph.fingerprints.digest(plugin),
        "methods": plugin.methods(),
        "citations": list(plugin.citations),
        "departure": f"The paper's {plugin.plugin_name} has {', '.join(other)}." * bool(other),
        "notice": plugin.notice if isinstance(plugin, Corpus) else "",
        "comes_split": plugin.defines("splits"),
    }
