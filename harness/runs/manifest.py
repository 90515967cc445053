"""The record of a run from which it can be repeated."""

import platform
from pathlib import Path
from typing import Any

from ..choices import Chosen
from ..engine.fingerprints import library_version
from ..pipeline.plan import Plan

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
        "notices": {each.label: each.plugin.notice for each in corpora if each.plugin.notice},
        "methods": {
            kind: list(dict.fromkeys(e.plugin.methods() for e in chosen if e.plugin.kind == kind))
            for kind in ("corpus", "model", "parser", "metric")
        },
        "departures": [line for each in chosen for line in _departures(each)],
        "citations": sorted({citation for each in chosen for citation in each.plugin.citations}),
    }


def _departures(chosen: Chosen[Any]) -> list[str]:
    """Where a plugin's options are not those of its `paper` preset."""
    paper = chosen.plugin.presets.get("paper", {})
    other = [f"{k} {value}" for k, value in paper.items() if getattr(chosen.plugin, k) != value]
    return [f"The paper's {chosen.plugin.plugin_name} has {', '.join(other)}."] * bool(other)
