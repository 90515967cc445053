"""Everything that a report shows, in order. The page, the terminal and the exports share it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from ..base.labels import plain_name
from ..plugin.findings import SavedFigure, SavedTable
from ..runs.entries import Area
from ..runs.reading import Stored
from ..runs.results import EARLIER, Run
from ..study.coordinates import Coordinates
from . import sheets
from .cells import Sheet
from .names import Names
from .panels import Panel, panels_by_size, panels_of

MODELS = "models"
SIZES = "sizes"
"""Like `MODELS`, a part of the overview."""

_ROWS_IF_FOLDED = 100


class Extent(Enum):
    """How much of the tables a document holds."""

    TERMINAL = auto()
    PAGE = auto()
    WHOLE = auto()


@dataclass
class Picture:
    name: str
    title: str
    caption: str
    stem: Path
    """Its files without their suffixes."""

    def file(self, format: str) -> Path:
        return self.stem.with_name(f"{self.stem.name}.{format}")


@dataclass
class Section:
    title: str
    items: list[Sheet | Picture] = field(default_factory=list)
    folded: bool = False
    """Whether it repeats an earlier section for another seed or size, and so is closed at first."""


class Document:
    """It holds none of the user's paths. With `quotes_text` off, it holds no corpus text either."""

    def __init__(self, run: Run, extent: Extent = Extent.PAGE, quotes_text: bool = True) -> None:
        self.run, self.extent, self.quotes_text = run, extent, quotes_text
        self.names = Names(run)
        self.panels = panels_of(run, self.names)
        self.by_size = panels_by_size(self.panels)
        self.smaller_panels = [panel for group in self.by_size.values() for panel in group[:-1]]
        self.sections = [section for section in self._sections() if section.items]
        taken: Counter[str] = Counter()
        for item in self.items():
            taken[item.name] += 1
            if taken[item.name] > 1:
                item.name += f"_{taken[item.name]}"
            self._remove_paths(item)

    def items(self) -> Iterator[Sheet | Picture]:
        return (item for section in self.sections for item in section.items)

    @cached_property
    def statements(self) -> list[tuple[str, str]]:
        """What was found, and where. The first seed speaks for a model."""
        if not self.quotes_text:  # a metric may quote the corpus in one
            return []
        found = []
        first_seeds: dict[tuple[Coordinates, str], int | None] = {}
        for entry in (
            each.entry for each in [*self._overview(Coordinates(), MODELS), *self.run.entries]
        ):
            seed = entry.at.seed
            if first_seeds.setdefault((entry.at.without("seed"), entry.metric), seed) == seed:
                place = self.names.place(entry.at)
                found += [(place, self.names.paths.from_data(each)) for each in entry.statements]
        return sorted(found, key=lambda each: bool(each[0]))

    @property
    def failures(self) -> list[str]:
        if self.run.failures and not self.quotes_text:  # a cause may quote the corpus
            return ["Some steps failed, and the tables show which."]
        return [self.names.paths.from_message(each) for each in self.run.failures]

    @property
    def notices(self) -> list[str]:
        corpora = (self.run.plugin("corpus", str(panel.at.corpus)) for panel in self.panels)
        notices = [corpus.notice for corpus in corpora if corpus]
        warnings = self.run.runs[-1].warnings
        if self.quotes_text:
            notices += warnings
        elif warnings:
            notices.append("The run gave warnings, which only its own report shows.")
        if outdated := self.run.outdated:
            listed = ", ".join(self.names.public("model", each) for each in outdated)
            notices.append(
                f"Left out here, but still in results.csv: {listed}, {EARLIER}. "
                "To measure them again, name them in one command with the others. Sizes compare "
                "only under one largest --words."
            )
        return [self.names.paths.from_message(each) for each in dict.fromkeys(notices) if each]

    def withholding(self, text: str) -> str:
        """Without the names that labels stand for, if the document is to quote nothing."""
        if self.quotes_text:
            return text
        records = (
            each for run in self.run.runs for own in run.plugins.values() for each in own.values()
        )
        for name in sorted(
            {name for each in records for name in each.private}, key=len, reverse=True
        ):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "[withheld]", text)
        return text

    def _sections(self) -> Iterator[Section]:
        for at, group in self.by_size.items():
            items = [*self._overview_items(at, SIZES), sheets.size_sheet(at, group)]
            yield Section(f"Sizes: {sheets.title_of(group)}", items)
        for panel in self.panels:
            sections = [self._panel_section(panel), *self._metric_sections(panel.stored)]
            for section in sections:
                yield replace(section, folded=True) if panel in self.smaller_panels else section
        yield Section("The models compared", self._overview_items(Coordinates(), MODELS))
        yield from self._metric_sections(self.run.stored(Area.COMPARISONS))

    def _panel_section(self, panel: Panel) -> Section:
        items: list[Sheet | Picture] = [sheets.leaderboard(panel)] if len(panel.best) > 1 else []
        items += [sheets.stage_sheet(panel), *self._overview_items(panel.at, "")]
        if self.quotes_text and not panel.at.reference:
            if panel.has_own_babble:
                items.append(sheets.babble_sheet(panel))
            if (notes := sheets.stage_notes(panel)).rows:
                items.append(notes)
        return Section(panel.title, items)

    def _metric_sections(self, stored: list[Stored]) -> Iterator[Section]:
        seen = set()
        for each in stored:
            at, metric = each.entry.at, each.entry.metric
            scope = [self.names.place(at)]
            if not at.corpus:
                scope.insert(0, "all samples compared")
            elif not at.model:
                scope.insert(0, "the reference" if at.reference else "the input")
            title = ": ".join(filter(None, [self.names("metric", metric), _listed(*scope)]))
            folded = (metric, at.without("seed")) in seen
            seen.add((metric, at.without("seed")))
            yield Section(title, self._items(each, folded), folded)

    def _overview(self, at: Coordinates, part: str) -> list[Stored]:
        every = self.run.stored(Area.OVERVIEW, outdated=True)
        wanted = at if at.corpus else None
        return [e for e in every if e.entry.part == part and wanted in (None, e.entry.at)]

    def _overview_items(self, at: Coordinates, part: str) -> list[Sheet | Picture]:
        return [item for each in self._overview(at, part) for item in self._items(each)]

    def _items(self, stored: Stored, folded: bool = False) -> list[Sheet | Picture]:
        items: list[Sheet | Picture] = [
            Picture(*self._named(figure, stored), figure.caption, stored.folder / figure.stem)
            for figure in stored.entry.figures
        ]
        for table in stored.entry.tables:
            fits = table.in_terminal or self.extent is not Extent.TERMINAL
            if fits and (self.quotes_text or not table.quotes_text):
                items.append(self._sheet(table, stored, folded))
        return items

    def _sheet(self, table: SavedTable, stored: Stored, folded: bool) -> Sheet:
        limit = min(table.rows_on_page, _ROWS_IF_FOLDED) if folded else table.rows_on_page
        rows = stored.rows_of(table, None if self.extent is Extent.WHOLE else limit)
        notes = list(table.notes)
        if len(rows) < table.length:
            notes.append(f"The first {len(rows):,} of {table.length:,} rows. The CSV file has all.")
        return Sheet(*self._named(table, stored), rows, table.caption, notes, table.in_terminal)

    def _named(self, item: SavedFigure, stored: Stored) -> tuple[str, str]:
        """Its name for a file, and its title."""
        entry = stored.entry
        name = self.names.file_name("_".join(filter(None, [item.name, item.sample])), entry.at)
        place = "" if entry.area is Area.OVERVIEW else self.names.place(entry.at)
        place = _listed(place, item.sample)
        return plain_name(name, 120), f"{item.title} ({place})" if place else item.title

    def _remove_paths(self, item: Sheet | Picture) -> None:
        paths = self.names.paths
        item.title, item.caption = paths.from_data(item.title), paths.from_data(item.caption)
        if isinstance(item, Sheet):
            if not self.quotes_text:
                item.notes = [note for note in item.notes if note not in item.causes]
            item.notes = [paths.from_message(note) for note in item.notes]

            def cell(value: Any) -> Any:
                return paths.from_data(value) if isinstance(value, str) else value

            item.rows = [{column: cell(row[column]) for column in row} for row in item.rows]


def _listed(*parts: str) -> str:
    return ", ".join(filter(None, parts))
