"""Everything that a report shows, in order. The page, the terminal and the exports share it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from ..base.labels import plain_name
from ..plugin.findings import SavedFigure, SavedTable
from ..runs.entries import SAMPLE, Area, Entry, Presentation
from ..runs.reading import Stored
from ..runs.results import EARLIER, Run
from ..study.coordinates import Coordinates
from . import sheets, wording
from .cells import Sheet
from .curves import CONTRAST, LEAD_CURVE
from .declared import first_question, presentations_of
from .names import Names
from .panels import Panel, panels_by_size, panels_of
from .sections import Chapter, Picture, Section
from .summary import Summary

MODELS = "models"
SIZES = "sizes"
"""Like `MODELS`, a part of the overview."""

_ROWS_IF_FOLDED = 100


class Extent(Enum):
    """How much of the tables a document holds."""

    TERMINAL = auto()
    PAGE = auto()
    WHOLE = auto()


class Document:
    """It holds none of the user's paths. With `quotes_text` off, it holds no corpus text either."""

    def __init__(self, run: Run, extent: Extent = Extent.PAGE, quotes_text: bool = True) -> None:
        self.run, self.extent, self.quotes_text = run, extent, quotes_text
        self.names = Names(run)
        self.panels = panels_of(run, self.names)
        self.by_size = panels_by_size(self.panels)
        self.presentations = presentations_of(run)
        smaller = [panel for group in self.by_size.values() for panel in group[:-1]]
        self._smaller_sizes = {panel.at.words for panel in smaller}
        self.folded_panels = [panel for panel in self.panels if panel in smaller or panel.ordinary]
        """Those of smaller sizes and of reared learners."""
        self.summaries = list(self._summaries())
        self.chapters = [chapter for chapter in self._chapters() if chapter.sections]
        """All but the first screen."""
        self.first_sections = list(self._first_sections())
        later = [section for chapter in self.chapters for section in chapter.sections]
        self.sections = [*self.first_sections, *later]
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
        """What was found, and where: the first screen, and then what each metric adds to it."""
        only = self.first_sections[0] if len(self.first_sections) == 1 else None
        return [
            ("" if section is only else section.title, statement)
            for section in self.sections
            if not section.folded
            for statement in section.statements
        ]

    @property
    def first_terms(self) -> dict[str, str]:
        """Those of the first screen, in a few words each."""
        return {term: said for each in self.summaries for term, said in each.terms.items()}

    @property
    def first_legends(self) -> list[str]:
        return list(dict.fromkeys(legend for each in self.summaries for legend in each.legends))

    @property
    def rules(self) -> list[str]:
        rules = (rule for each in self.summaries for rule in wording.rules_of(each.panel))
        return list(dict.fromkeys(rules))

    @property
    def terms(self) -> dict[str, str]:
        """Those of the rest of the page. Each chapter adds its metrics' own."""
        has_catenae = any(panel.has_catenae for panel in self.panels)
        terms = wording.TERMS | wording.CATENA_TERMS if has_catenae else wording.TERMS
        return terms | wording.REARING if any(each.ordinary for each in self.panels) else terms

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

    def _summaries(self) -> Iterator[Summary]:
        """One for each corpus and parser, at its largest size."""
        shown = [panel for panel in self.panels if panel not in self.folded_panels]
        for panel in (each for each in shown if not each.at.reference):
            against = [e for e in shown if e.at.reference and e.at.without("reference") == panel.at]
            yield Summary(panel, against)

    def _first_sections(self) -> Iterator[Section]:
        for summary in self.summaries:
            items = [summary.sheet, *self._first_figure(summary.panel)]
            yield Section(summary.title, items, statements=summary.sentences, summary=summary)
        defined: set[str] = set()
        for each in self._conclusions:
            tables = [item for item in self._items(each) if _is_short(item)]
            statements = self._statements(each.entry)
            if tables or statements:
                metric = each.entry.metric
                title = each.entry.at.title(self.names) or self.names("metric", metric)
                terms = {} if metric in defined else self.presentations[metric].terms
                defined.add(metric)
                yield Section(title, tables, statements=statements, concludes=True, terms=terms)

    @cached_property
    def _conclusions(self) -> list[Stored]:
        return list(filter(self._concludes, self.run.stored(Area.COMPARISONS)))

    def _first_figure(self, panel: Panel) -> list[Sheet | Picture]:
        """The figure that says most at a glance, if there is one. A conclusion takes its room."""
        if self._conclusions:
            return []
        items = self._overview_items(panel.at, "")
        pictures = {each.stem.name: each for each in items if isinstance(each, Picture)}
        for name in (CONTRAST, LEAD_CURVE, "curves" if len(panel.headings) == 1 else ""):
            if name in pictures:
                return [pictures[name]]
        return []

    def _concludes(self, stored: Stored) -> bool:
        is_whole = stored.entry.at.words not in self._smaller_sizes
        presentation = self.presentations.get(stored.entry.metric, Presentation())
        return stored.entry.area is Area.COMPARISONS and presentation.concludes and is_whole

    def _chapters(self) -> Iterator[Chapter]:
        legends = [each.legend for each in self.presentations.values() if each.legend]
        yield Chapter("How did each learner get there?", list(self._stage_sections()), {}, legends)
        compared = Section("The models compared", self._overview_items(Coordinates(), MODELS))
        compared.sums_up = True
        yield Chapter("Do the learners really differ?", [compared] if compared.items else [])
        chapters: dict[str, Chapter] = {}
        for metric, presentation in (self.presentations | {SAMPLE: Presentation()}).items():
            title = self._chapter_title(metric, presentation)
            chapter = chapters.setdefault(title, Chapter(title))
            chapter.sections += self._metric_sections(metric)
            chapter.terms |= presentation.terms
        yield from chapters.values()

    def _chapter_title(self, metric: str, presentation: Presentation) -> str:
        if metric == SAMPLE:
            return "What did each learner hear?"
        question = first_question(presentation)
        if question in wording.WORDINGS:
            return wording.WORDINGS[question].chapter
        return f"What does the metric {self.names('metric', metric)} show?"

    def _stage_sections(self) -> Iterator[Section]:
        for at, group in self.by_size.items():
            items = [*self._overview_items(at, SIZES), sheets.size_sheet(at, group)]
            yield Section(f"Sizes: {sheets.title_of(group)}", items, bool(at.rearing), sums_up=True)
        for panel in self.panels:
            folded = panel in self.folded_panels
            yield Section(panel.title, self._panel_items(panel), folded, sums_up=True)
            if reared := [each for each in self.panels if each.ordinary is panel]:
                sheet = sheets.rearing_sheet(panel, reared)
                yield Section(f"Reared learners: {panel.title}", [sheet], folded, sums_up=True)

    def _panel_items(self, panel: Panel) -> list[Sheet | Picture]:
        items: list[Sheet | Picture] = [sheets.leaderboard(panel)] if len(panel.best) > 1 else []
        is_summed_up = any(summary.panel is panel for summary in self.summaries)
        shown_first = self._first_figure(panel) if is_summed_up else []
        figures = [each for each in self._overview_items(panel.at, "") if each not in shown_first]
        items += [sheets.stage_sheet(panel), *figures]
        if self.quotes_text and not panel.at.reference:
            if panel.has_own_babble:
                items.append(sheets.babble_sheet(panel))
            if (notes := sheets.stage_notes(panel)).rows:
                items.append(notes)
        return items

    def _metric_sections(self, metric: str) -> Iterator[Section]:
        """Its comparisons, and then in each panel its learners and the input."""
        placed = [(each, False) for each in self.run.stored(Area.COMPARISONS)]
        for panel in self.panels:
            placed += [(each, panel in self.folded_panels) for each in panel.stored]
        seen = set()
        for stored, in_folded_panel in placed:
            entry = stored.entry
            if entry.metric != metric or entry.path in seen:
                continue
            # A rearing's account of what it withheld is no repeat of another section.
            folded = (in_folded_panel and metric != SAMPLE) or _repeat_key(entry) in seen
            seen |= {entry.path, _repeat_key(entry)}
            items, statements = self._items(stored, folded), self._statements(entry)
            if self._concludes(stored):
                items, statements = [each for each in items if not _is_short(each)], []
            if items or statements:
                section = Section(self._section_title(entry), items, folded, statements)
                section.sums_up = entry.area is Area.COMPARISONS
                section.folder = self._within_run(stored.folder)
                yield section

    def _section_title(self, entry: Entry) -> str:
        at, scope = entry.at, [self.names.place(entry.at)]
        if entry.area is Area.COMPARISONS:
            scope.insert(0, "all samples compared")
        elif not at.model:
            scope.insert(0, "the reference" if at.reference else "the input")
        metric = "" if entry.metric == SAMPLE else self.names("metric", entry.metric)
        return ": ".join(filter(None, [metric, _listed(*scope)]))

    def _statements(self, entry: Entry) -> list[str]:
        """Its own or, if it has none, why what it measured of a whole learner has no value."""
        if not self.quotes_text:  # a metric may quote the corpus in one
            return []
        if entry.statements:
            return [self.names.paths.from_data(each) for each in entry.statements]
        is_of_learner = entry.area is Area.METRICS and entry.at.model
        if not (is_of_learner or entry.area is Area.COMPARISONS):
            return []
        missing = (row for row in entry.rows if not row.at.stage and row.result.value is None)
        said = {row.result.note: row.measure for row in missing}
        paths = self.names.paths
        return [paths.from_message(f"{name} has no value: {why}.") for why, name in said.items()]

    def _within_run(self, path: Path) -> str:
        """Empty if the document is for sharing, and so goes without the run's folder."""
        return path.relative_to(self.run.folder).as_posix() if self.quotes_text else ""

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
        sheet = Sheet(*self._named(table, stored), rows, table.caption, list(table.notes))
        sheet.in_terminal, sheet.length = table.in_terminal, table.length
        sheet.file = self._within_run(stored.folder / f"{table.stem}.csv")
        return sheet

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


def _is_short(item: Sheet | Picture) -> bool:
    return isinstance(item, Sheet) and item.in_terminal


def _repeat_key(entry: Entry) -> str:
    """The same for entries that differ only in their seed."""
    return replace(entry, at=entry.at.without("seed")).path + " in any seed"


def _listed(*parts: str) -> str:
    return ", ".join(filter(None, parts))
