"""What to call a run's corpora, models and parsers, in titles and in file names."""

import re
from collections import defaultdict
from typing import Any

from ..base.labels import plain_name, short
from ..runs.results import Run

_LONGEST_LABEL = 22


class Names:
    """Labels without their folders or long options, wherever that leaves them distinct."""

    def __init__(self, run: Run) -> None:
        self._labels: dict[str, set[Any]] = defaultdict(set)
        for entry in run.entries:
            for kind, label in entry.labels.items():
                self._labels[kind].add(label)

    def __call__(self, kind: str, label: Any) -> str:
        if kind == "seed":
            return f"seed {label}"
        is_long = len(short(label)) > _LONGEST_LABEL
        for shorten in (_plugin_name, short) if is_long else (short,):
            if sum(shorten(other) == shorten(label) for other in self._labels[kind]) <= 1:
                return shorten(label)
        return str(label)

    def several(self, kind: str) -> bool:
        return len(self._labels[kind]) > 1

    def place(self, labels: dict[str, Any]) -> str:
        """What tells these labels from the run's others. Empty if the run has no others."""
        kinds = [kind for kind in ("corpus", "parser", "model", "seed") if kind in labels]
        return ", ".join(self(kind, labels[kind]) for kind in kinds if self.several(kind))


def file_name(name: str, labels: dict[str, Any], names: Names) -> str:
    place = [
        plain_name(names(kind, labels[kind]))
        for kind in labels
        if kind != "metric" and names.several(kind)
    ]
    return "_".join([name, *place])


def _plugin_name(label: str) -> str:
    return re.split(r":(?=\w+=)", short(label))[0]
