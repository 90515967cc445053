"""A run's numbers, arranged by setting, and averaged over seeds."""

from dataclasses import dataclass

from ..base.labels import short
from ..pipeline.measures import CUT
from ..plugin.answers import QUESTIONS, Answer, Question
from ..plugin.model import Stage
from ..runs.entries import SAMPLE, Area, Entry, Presentation, Row
from ..runs.reading import Stored
from ..runs.results import Run
from ..study.coordinates import CONTROLS, INPUT, REFERENCE, Coordinates
from .declared import presentations_of
from .lines import Line, Measure, rows_by_stage
from .names import Names, Rank

RANKED: tuple[Question, ...] = ("nearness", "well-formedness", "judgement", "prediction")
"""The first of these that a run measures puts its learners in order."""

_MOST_PLAIN_HEADINGS = 4
DESCRIPTIONS = {"mean_length": "length", "share_counted": "counted", "share_unparsed": "unparsed"}


@dataclass(frozen=True)
class Gauge:
    """The measure that answers one of the reader's questions in a panel."""

    answer: Answer
    measure: Measure
    heading: str

    @property
    def null(self) -> Measure | None:
        return (self.measure[0], self.answer.null) if self.answer.null else None

    @property
    def is_cut(self) -> bool:
        return self.measure[1] != self.answer.measure

    @property
    def lower_is_better(self) -> bool:
        return self.answer.question == "prediction"


class Panel:
    """Everything that was measured in one setting, such as one corpus, size and parser.

    Reared learners have a panel for each rearing, with the controls of the `ordinary` one.
    """

    def __init__(
        self,
        at: Coordinates,
        stored: list[Stored],
        names: Names,
        presentations: dict[str, Presentation],
        ordinary: "Panel | None" = None,
    ) -> None:
        self.at, self.stored, self.names, self.ordinary = at, stored, names, ordinary
        entries = [each.entry for each in stored]
        self.is_parsed = any(entry.part == "treebank" for entry in entries)
        self.has_catenae = any(entry.part == "constructicon" for entry in entries)
        self.title = (at if self.is_parsed else at.without("parser")).title(names)
        metrics = {entry.metric for entry in entries}
        self.presentations = {each: own for each, own in presentations.items() if each in metrics}
        shared = [row for entry in entries if not entry.at.model for row in entry.rows]
        self.baselines = {
            name: Line(name, (row for row in shared if row.at.model == name))
            for name in (*CONTROLS, INPUT, REFERENCE)
        }
        """The controls, the input and any reference."""
        if ordinary:
            self.baselines |= {name: ordinary.baselines[name] for name in CONTROLS}
        self.overall: dict[str, Line] = {}
        """For each model, what was measured of all its stages together."""
        self.stages: dict[str, list[Line]] = {}
        self.best: dict[str, Line] = {}
        """For each model, the best stage of each seed or, of children, the oldest."""
        models = dict.fromkeys(entry.at.model for entry in entries if entry.at.model)
        for model in sorted(models, key=lambda model: names.rank("model", model)):
            self._add_model(model, [r for e in entries if e.at.model == model for r in e.rows])
        self.headings = self._headings()
        self.gauges = self._gauges()

    @property
    def declared_answers(self) -> list[Answer]:
        return [answer for each in self.presentations.values() for answer in each.answers or ()]

    @property
    def lead(self) -> Gauge | None:
        return next((self.gauges[each] for each in RANKED if each in self.gauges), None)

    @property
    def order(self) -> tuple[Measure | None, bool]:
        """The measure that puts the learners in order, and whether lower is better on it."""
        if self.lead:
            return self.lead.measure, self.lead.lower_is_better
        first = next(iter(self.plain_headings), None)
        return first, first is not None and self.presentations[first[0]].lower_is_better

    @property
    def plain_headings(self) -> dict[Measure, str]:
        """If no measure ranks the learners, those that the first screen shows all the same."""
        plain = [each for each in self.headings if not self.presentations[each[0]].answers]
        shown = [] if self.lead else plain[:_MOST_PLAIN_HEADINGS]
        return {measure: self.headings[measure] for measure in shown}

    @property
    def contrasts(self) -> dict[str, str]:
        """A heading of each metric that asks for a plot against the leading measure."""
        first = {metric: heading for (metric, _), heading in reversed(self.headings.items())}
        if copying := self.gauges.get("new sentences"):
            first[copying.measure[0]] = copying.heading
        return {
            first[metric]: presentation.contrast
            for metric, presentation in self.presentations.items()
            if presentation.contrast and metric in first
        }

    def by_model(self, measure: Measure) -> dict[str, dict[int, float]]:
        """The best stages' values by each model's name and then by seed, for those with any."""
        found = {self.names("model", m): line.by_seed(measure) for m, line in self.best.items()}
        return {name: values for name, values in found.items() if values}

    def control(self, name: str, gauge: Gauge) -> float | None:
        estimate = self.baselines[name][gauge.measure]
        return estimate.mean if estimate else None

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
                    name = f"{prefix}stage {sample}" if model else sample
                    shown.setdefault(name, sentences or [_why_no_babble(entry, sample)])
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
        self.overall[model] = Line(model, [row for row in rows if not row.at.stage])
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

    def _gauges(self) -> dict[Question, Gauge]:
        """If several metrics answer a question, the first that has measured anything does."""
        held_out = self.baselines["held-out"]
        lines = [held_out, *self.best.values()]
        found: dict[Question, Gauge] = {}
        for metric, presentation in self.presentations.items():
            for answer in presentation.answers or ():
                measure, is_overall = (metric, answer.measure), answer.question == "abstraction"
                if (metric, answer.measure + CUT) in held_out.rows and not is_overall:
                    measure = (metric, answer.measure + CUT)  # as held-out is no ceiling otherwise
                if any(line[measure] for line in (self.overall.values() if is_overall else lines)):
                    # An export may have left out the column of the measure that it ranks on.
                    plain = answer.measure if answer.question in RANKED else answer.question
                    heading = self.headings.get(measure, plain)
                    found.setdefault(answer.question, Gauge(answer, measure, heading))
        return {question: found[question] for question in QUESTIONS if question in found}


def _why_no_babble(entry: Entry, sample: str) -> str:
    notes = (row.result.note for row in entry.rows if str(row.at.stage) == sample)
    return f"(no babble: {next(filter(None, notes), 'it is empty')})"


def panels_of(run: Run, names: Names) -> list[Panel]:
    """The ordinary learners' panels, and then the reared ones'."""
    presentations = presentations_of(run)
    metrics = list(presentations)

    def place(stored: Stored) -> tuple[int, bool, Rank]:
        """Whatever order the metrics and models were named in."""
        metric, model = stored.entry.metric, stored.entry.at.model
        rank = metrics.index(metric) if metric in metrics else len(metrics)
        return rank, not model, names.rank("model", model or "")

    by_setting: dict[Coordinates, list[Stored]] = {}
    for each in run.stored(Area.METRICS):
        by_setting.setdefault(each.entry.at.setting, []).append(each)
    samples = run.stored(Area.SAMPLES)
    panels: dict[Coordinates, Panel] = {}
    for at in sorted(by_setting, key=lambda at: bool(at.rearing)):
        described = [each for each in samples if _describes(each.entry.at, at)]
        stored = sorted(by_setting[at] + described, key=place)
        panels[at] = Panel(at, stored, names, presentations, panels.get(at.without("rearing")))
    return list(panels.values())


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
