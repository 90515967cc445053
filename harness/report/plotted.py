"""What the curves show, as plain data, which is also their cache key."""

from dataclasses import dataclass

from ..pipeline.measures import CUT
from ..runs.entries import SAMPLE
from ..study.coordinates import CONTROLS, INPUT
from .lines import Line
from .panels import Panel
from .sheets import title_of, which_stages


@dataclass(frozen=True)
class Point:
    words: float | None
    """Its place on the horizontal axis."""
    name: str
    is_best: bool
    values: dict[str, float]
    margins: dict[str, float]
    """Like `values`, by heading. 0 with a single seed."""
    age_months: float | None = None


@dataclass(frozen=True)
class Curve:
    name: str
    points: list[Point]

    def showing(self, heading: str) -> list[Point]:
        return [point for point in self.points if heading in point.values]

    @property
    def has_words(self) -> bool:
        return all(point.words for point in self.points)

    @property
    def has_ages(self) -> bool:
        return all(point.age_months is not None for point in self.points)


@dataclass(frozen=True)
class Plot:
    title: str
    headings: list[str]
    models: list[Curve]
    controls: list[Curve]
    contrasts: dict[str, str]
    """The caption of each heading that is to be plotted against the lead."""
    note: str = ""
    lead: str = ""
    """The heading that ranks the learners, if any does."""
    copying: str = ""
    """The heading of the share of new sentences, if there is one."""


def stage_plot(panel: Panel) -> Plot:
    models = [
        Curve(panel.names("model", model), [_point(panel, each) for each in lines if each.stage])
        for model, lines in panel.stages.items()
    ]
    controls = [Curve(name, [_point(panel, panel.baselines[name])]) for name in CONTROLS]
    headings = _headings(panel, models)
    lead, copying = (
        gauge.heading if gauge and gauge.heading in headings else ""
        for gauge in (panel.lead, panel.gauges.get("new sentences"))
    )
    # A contrast is read by its controls, which a measure of a model's scores does not have.
    has_controls = any(control.showing(lead) for control in controls)
    shown = [each for each in headings if each != lead] if has_controls else []
    if not lead:
        shown = headings[1:]
    contrasts = {each: text for each, text in panel.contrasts.items() if each in shown}
    return Plot(panel.title, headings, models, controls, contrasts, lead=lead, copying=copying)


def size_plot(panels: list[Panel]) -> Plot:
    """`panels` differ in size alone. Each point stands at the size of its own input."""
    curves: dict[str, list[Point]] = {}
    for panel in panels:
        input = panel.baselines[INPUT][SAMPLE, "words"]
        for name, line in (panel.best | {name: panel.baselines[name] for name in CONTROLS}).items():
            point = _point(panel, line)
            words = input.mean if input else panel.at.words
            curves.setdefault(name, []).append(Point(words, "", False, point.values, point.margins))
    largest = panels[-1]
    controls = [Curve(name, curves.pop(name)) for name in CONTROLS]
    models = [Curve(largest.names("model", name), points) for name, points in curves.items()]
    headings = _headings(largest, models)
    return Plot(title_of(panels), headings, models, controls, {}, which_stages(largest))


def _point(panel: Panel, line: Line) -> Point:
    values, margins = {}, {}
    for (metric, measure), heading in panel.headings.items():
        estimate = line[metric, measure]
        # Beside larger samples, held-out is no ceiling.
        is_smaller = line.model == "held-out" and (metric, measure + CUT) in panel.headings
        if estimate and estimate.mean is not None and not is_smaller:
            values[heading], margins[heading] = estimate.mean, estimate.margin or 0
    name = line.label or line.stage
    return Point(line.words_seen, name, line.is_best, values, margins, line.age_months)


def _headings(panel: Panel, models: list[Curve]) -> list[str]:
    return [each for each in panel.headings.values() if any(m.showing(each) for m in models)]
