"""Everything that a report shows, in order. The page, the terminal and the exports share it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..base.labels import plain_name
from ..runs.results import EARLIER, Run, Stored
from .cells import Sheet
from .names import Names, file_name
from .panels import Panel, panels_of

OVERVIEW = "overview"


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
    """Whether it repeats an earlier section for another seed, and so is closed at first."""


class Document:
    def __init__(self, run: Run, only_terminal: bool = False, whole: bool = False) -> None:
        """`whole` keeps the rows of long tables that the page leaves out."""
        self.run, self.names, self.panels = run, Names(run), panels_of(run)
        self._only_terminal, self._whole = only_terminal, whole
        self.sections = [section for section in self._sections() if section.items]
        taken: Counter[str] = Counter()
        for item in self.items():
            taken[item.name] += 1
            item.name += f"_{taken[item.name]}" * (taken[item.name] > 1)

    def items(self) -> Iterator[Sheet | Picture]:
        return (item for section in self.sections for item in section.items)

    @cached_property
    def statements(self) -> list[tuple[str, str]]:
        """What was found, and in which cell. The first seed speaks for a model."""
        found = []
        first_seeds: dict[Any, int | None] = {}
        for entry in [*self.run.stored(f"{OVERVIEW}/*"), *self.run.entries]:
            labels = entry.labels
            seed = labels.pop("seed", None)
            if first_seeds.setdefault(tuple(labels.items()), seed) == seed:
                place = self.names.place(entry.labels)
                found += [(place, statement) for statement in entry.record.get("statements", ())]
        return sorted(found, key=lambda each: bool(each[0]))

    @property
    def notices(self) -> list[str]:
        notices = [
            self.run.plugin("corpus", panel.labels["corpus"]).get("notice") for panel in self.panels
        ]
        notices += self.run.runs[-1]["warnings"]
        outdated = ", ".join(self.run.outdated)
        left_out = (
            f"Left out here, but still in results.csv: {outdated}, {EARLIER}. "
            "Name them in the command to measure them again."
        )
        return [*filter(None, dict.fromkeys(notices)), *[left_out] * bool(outdated)]

    def _sections(self) -> Iterator[Section]:
        overviews = list(self.run.stored(f"{OVERVIEW}/*"))
        for panel in self.panels:
            section = Section(panel.title, [panel.leaderboard()] * (len(panel.best) > 1))
            section.items.append(panel.stage_sheet())
            for entry in overviews:
                section.items += self._items(entry) if entry.labels == panel.labels else []
            if not self._only_terminal:
                section.items += [self._babble(panel), *panel.stage_notes()]
            yield section
            yield from self._metric_sections(panel.entries)
        for entry in (entry for entry in overviews if not entry.labels):
            yield Section("The models compared", self._items(entry))
        yield from self._metric_sections([e for e in self.run.entries if "corpus" not in e.labels])

    def _metric_sections(self, entries: list[Stored]) -> Iterator[Section]:
        seen = set()
        for entry in entries:
            labels = entry.labels
            scope = self.names.place(labels) if "corpus" in labels else "all samples compared"
            if "corpus" in labels and "model" not in labels:
                scope = ", ".join(filter(None, ["the input", scope]))
            title = ": ".join(filter(None, [self.names("metric", labels["metric"]), scope]))
            cell = (labels["metric"], labels.get("model"))
            yield Section(title, self._items(entry), folded=cell in seen)
            seen.add(cell)

    def _items(self, entry: Stored) -> list[Sheet | Picture]:
        def named(item: dict[str, Any]) -> tuple[str, str]:
            name = file_name(
                "_".join(filter(None, [item["name"], item["sample"]])), entry.labels, self.names
            )
            place = "" if entry.folder.parent.name == OVERVIEW else self.names.place(entry.labels)
            place = ", ".join(filter(None, [place, item["sample"]]))
            return plain_name(name, 120), item["title"] + f" ({place})" * bool(place)

        items: list[Sheet | Picture] = [
            Picture(*named(figure), figure["caption"], entry.folder / figure["file"])
            for figure in entry.record.get("figures", ())
        ]
        for table in entry.record.get("tables", ()):
            if table["in_terminal"] or not self._only_terminal:
                rows = entry.rows_of(table, None if self._whole else table["rows_on_page"])
                notes = [
                    f"The first {len(rows):,} of {table['length']:,} rows. The CSV file has all."
                ]
                about = (table["caption"], table["notes"] + notes * (len(rows) < table["length"]))
                items.append(Sheet(*named(table), rows, *about, table["in_terminal"]))
        return items

    def _babble(self, panel: Panel) -> Sheet:
        examples = dict(panel.examples())
        input = examples.pop("input", [])
        rows = []
        for number, (sample, sentences) in enumerate(examples.items()):
            beside = [input[(number * 4 + i) % len(input)] for i in range(4)] if input else []
            rows.append(
                {"sample": sample, "babble": " / ".join(sentences[:4]), "input": " / ".join(beside)}
            )
        caption = "The first sentences of each babble, unselected, beside random ones of the input."
        return Sheet(
            panel.file_name("babble"), f"Babble beside input: {panel.title}", rows, caption
        )
