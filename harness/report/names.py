"""What to call a run's corpora, models and parsers, in titles and in file names."""

import re
from collections import Counter, defaultdict
from typing import Any

from ..base.labels import by_number, plain_name, public_labels
from ..base.paths import PathRemover
from ..runs.entries import Area
from ..runs.results import Run
from ..study.coordinates import Coordinates

Rank = tuple[int, list[tuple[float, str]]]

_LONGEST_LABEL = 22


class Names:
    """Labels without their folders, and without long options where that leaves them distinct."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._values: dict[str, dict[Any, None]] = defaultdict(dict)
        for each in run.entries:
            for axis, value in {**each.entry.at.given(), "metric": each.entry.metric}.items():
                self._values[axis][value] = None
        labels: dict[str, list[str]] = defaultdict(list)
        for each in run.stored(*Area, outdated=True):
            for axis, value in {**each.entry.at.given(), "metric": each.entry.metric}.items():
                if isinstance(value, str):
                    labels[axis].append(value)
        self._public = {axis: public_labels(own) for axis, own in labels.items()}
        given = [run.folder / path for each in run.runs for path in each.inputs]
        self.paths = PathRemover([*(path.resolve() for path in given), run.folder.resolve()])
        """For any other text that is shown."""

    def __call__(self, axis: str, label: str) -> str:
        name = self.public(axis, label)
        plugins = Counter(_plugin_name(self.public(axis, each)) for each in self._values[axis])
        if len(name) > _LONGEST_LABEL and plugins[_plugin_name(name)] <= 1:
            return _plugin_name(name)
        return name

    def public(self, axis: str, label: str) -> str:
        """The whole label, but for the folders of its paths."""
        return self._public.get(axis, {}).get(label, label)

    def rank(self, axis: str, label: str) -> Rank:
        """A sort key that does not depend on the order in which a study named things."""
        return self._run.chosen_rank(axis, label), by_number(self(axis, label))

    def place(self, at: Coordinates) -> str:
        """What tells this place from the run's others. Empty if the run has no others."""
        return self._telling(at).title(self)

    def file_name(self, name: str, at: Coordinates) -> str:
        place = self._telling(at).folder(lambda axis, label: plain_name(self(axis, label)))
        return f"{name}_{place}" if place else name

    def _telling(self, at: Coordinates) -> Coordinates:
        """A lone reference tells too, since it stands beside the input."""
        several = [axis for axis, values in self._values.items() if len(values) > 1]
        return at.only([*several, "reference"])


def _plugin_name(label: str) -> str:
    return re.split(r":(?=\w+=)", label)[0]
