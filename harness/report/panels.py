"""A run's numbers, arranged by setting, and averaged over seeds."""

from ..base.labels import short
from ..pipeline.measures import CUT
from ..plugin.model import Stage
from ..runs.entries import SAMPLE, Area, Presentation, Row
from ..runs.reading import Stored
from ..runs.results import Run
from ..study.coordinates import CONTROLS, INPUT, REFERENCE, Coordinates
from .lines import Line, Measure, rows_by_stage
from .names import Names

DESCRIPTIONS = {"mean_length": "length", "share_counted": "counted", "share_unparsed": "unparsed"}


class Panel:
    """Everything that was measured in one setting, such as one corpus, size and parser."""

    def __init__(self, at: Coordinates, stored: list[Stored], names: Names) -> None:
        self.at, self.stored, self.names = at, stored, names
        entries = [each.entry for each in stored]
        self.is_parsed = any(entry.part == "treebank" for entry in entries)
        self.title = (at if self.is_parsed else at.without("parser")).title(names)
        self.presentations: dict[str, Presentation] = {
            entry.metric: entry.presentation for entry in entries if entry.presentation
        }
        shared = [row for entry in entries if not entry.at.model for row in entry.rows]
        self.baselines = {
            name: Line(name, (row for row in shared if row.at.model == name))
            for name in (*CONTROLS, INPUT, REFERENCE)
        }
        """The controls, the input and any reference."""
        self.stages: dict[str, list[Line]] = {}
        self.best: dict[str, Line] = {}
        """For each model, the best stage of each seed or, of children, the oldest."""
        for model in dict.fromkeys(entry.at.model for entry in entries if entry.at.model):
            self._add_model(model, [r for e in entries if e.at.model == model for r in e.rows])
        self.headings = self._headings()

    @property
    def contrasts(self) -> dict[str, str]:
        """The first heading of each metric that asks for a plot against the leading measure."""
        first = {metric: heading for (metric, _), heading in reversed(self.headings.items())}
        return {
            first[metric]: presentation.contrast
            for metric, presentation in self.presentations.items()
            if presentation.contrast and metric in first
        }

    @property
    def descriptions(self) -> dict[Measure, str]:
        """The sample's length and share counted, and its share unparsed if any sample has one."""
        lines = [*self.baselines.values(), *(s for each in self.stages.values() for s in each)]
        return {
            (SAMPLE, measure): heading
            for measure, heading in DESCRIPTIONS.items()
            if any(
                row.result.value for line in lines for row in line.rows.get((SAMPLE, measure), ())
            )
        }

    def stages_of(self, model: str) -> list[Stage]:
        """As its first seed has them."""
        own = (each.entry.stages for each in self.stored if each.entry.at.model == model)
        return next(filter(None, own), [])

    def examples(self) -> list[tuple[str, list[str]]]:
        """The first sentences of each stage and then of the input, from the first seed."""
        shown: dict[str, list[str]] = {}
        for entry in (each.entry for each in self.stored):
            model = entry.at.model
            prefix = f"{self.names('model', model)} " if model and len(self.stages) > 1 else ""
            for sample, sentences in entry.examples.items():
                if model or sample == INPUT:
                    shown.setdefault(f"{prefix}stage {sample}" if model else sample, sentences)
        return sorted(shown.items(), key=lambda item: item[0] == INPUT)

    @property
    def has_own_babble(self) -> bool:
        """A panel of a reference has the same babble as the panel of the input."""
        return not self.at.reference and any(name != INPUT for name, _ in self.examples())

    def _add_model(self, model: str, rows: list[Row]) -> None:
        labels = {stage.number: stage.label for stage in self.stages_of(model)}
        groups = rows_by_stage(rows)
        lines = [Line(model, group, labels.get(group[0].at.stage or 0, "")) for group in groups]
        last: dict[int | None, int] = {}
        for row in rows:
            last[row.at.seed] = max(last.get(row.at.seed, 0), row.at.stage or 0)
        failed = [row for row in rows if not last[row.at.seed]]
        self.stages[model] = [*lines, Line(model, failed)] if failed else lines
        if lines and lines[-1].has_age:
            oldest = [row for row in rows if row.at.stage == last[row.at.seed]]
            self.best[model] = Line(model, oldest + failed, lines[-1].label)
        else:
            self.best[model] = Line(model, [row for row in rows if row.best] + failed)

    def _headings(self) -> dict[Measure, str]:
        """The measures that each metric puts forward."""
        headings: dict[Measure, str] = {}
        lines = [*(self.baselines[name] for name in CONTROLS), *self.best.values()]
        measured = [key for line in lines for key in line.rows]
        for metric, presentation in self.presentations.items():
            own = {name: name for label, name in measured if label == metric}
            for name, heading in (presentation.headline or own).items():
                for measure, shown in ((name, heading), (name + CUT, f"{heading} cut")):
                    if measure in own and (metric, measure) not in headings:
                        taken = shown in (*headings.values(), *DESCRIPTIONS.values(), "sample")
                        headings[metric, measure] = f"{shown} ({short(metric)})" if taken else shown
        return headings


def panels_of(run: Run, names: Names) -> list[Panel]:
    by_setting: dict[Coordinates, list[Stored]] = {}
    for each in run.stored(Area.METRICS):
        by_setting.setdefault(each.entry.at.setting, []).append(each)
    samples, panels = run.stored(Area.SAMPLES), []
    for at, measured in by_setting.items():
        described = [each for each in samples if _describes(each.entry.at, at)]
        panels.append(Panel(at, measured + described, names))
    return panels


def _describes(samples: Coordinates, panel: Coordinates) -> bool:
    if samples.reference:  # which is the same text whatever the learners hear
        return samples == panel.only(samples.given())
    return samples.setting.covers(panel)


def panels_by_size(panels: list[Panel]) -> dict[Coordinates, list[Panel]]:
    """The panels that differ in size alone, wherever there are several, from the smallest."""
    groups: dict[Coordinates, list[Panel]] = {}
    for panel in panels:
        groups.setdefault(panel.at.without("words"), []).append(panel)
    return {at: group for at, group in groups.items() if len(group) > 1}
