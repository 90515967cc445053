"""An entry on its way into a run's folder."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.files import FACTS
from ..engine.steps import Artifact
from ..plugin.findings import SHOWN, SavedFindings
from ..plugin.items import ITEMS
from ..plugin.results import Result
from ..study.coordinates import Coordinates
from .entries import Entry, Row


@dataclass
class Draft:
    entry: Entry
    contents: dict[str, Path | bytes] = field(default_factory=dict)
    """Each file's content, or where to copy it from."""

    def add_files(
        self, source: Artifact, folder: str = "", wanted: Callable[[str], bool] = bool
    ) -> None:
        for name, sha in source.files.items():
            if name != FACTS and wanted(name):
                path = f"{folder}/{name}" if folder else name
                self.entry.files[path], self.contents[path] = sha, source.path / name

    def add_file(self, name: str, content: bytes) -> None:
        self.entry.files[name], self.contents[name] = hashlib.sha256(content).hexdigest(), content

    def add_shown(self, found: Artifact, sample: str = "") -> SavedFindings:
        """Add a step's tables, figures, statements and items, and return all that it found."""
        saved = SavedFindings.load(found.path)
        self.add_files(found / SHOWN, sample)
        self.entry.tables += [replace(table, sample=sample) for table in saved.tables]
        self.entry.figures += [replace(figure, sample=sample) for figure in saved.figures]
        self.entry.statements += saved.statements
        if saved.items:
            self.add_files(found / ITEMS, ITEMS)
            self.entry.items[sample] = saved.items
        return saved

    def add_rows(self, at: Coordinates, results: Mapping[str, Result]) -> None:
        """A measure that the entry already has for this place keeps its first result."""
        present = {row.measure for row in self.entry.rows if row.at == at}
        for measure in (each for each in results if each not in present):
            row = Row(at=at, metric=self.entry.metric, measure=measure, result=results[measure])
            if at.stage:
                stage = self.entry.stages[at.stage - 1]
                row = replace(
                    row, words_seen=stage.words_seen, age_months=stage.age_months, best=stage.best
                )
            self.entry.rows.append(row)
