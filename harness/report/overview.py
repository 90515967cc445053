"""The tables and figures that span models and metrics, which are made from a run's numbers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..engine.steps import Step
from ..plugin.findings import SHOWN, SavedFindings
from ..plugin.job import Job
from ..runs.entries import Area, Entry
from ..runs.reading import Stored
from ..runs.results import Run
from ..study.coordinates import Coordinates
from .curves import draw_curves, draw_sizes
from .document import MODELS, SIZES
from .lines import Measure
from .names import Names
from .panels import Panel, panels_by_size, panels_of
from .plotted import Plot, size_plot, stage_plot
from .rankings import rank_models, scores_of


def plan_overview(run: Run, drawn: Sequence[Measure] = ()) -> list[tuple[Entry, Step | None]]:
    """Each entry, and the step that fills it. The curves show `drawn`, or else every measure.

    An entry with nothing to show is listed too, so that it replaces an older one.
    """
    panels = panels_of(run, Names(run))
    steps: dict[tuple[Coordinates, str], Step | None] = {}
    for panel in panels:
        plot = showing(stage_plot(panel), panel, drawn)
        step = Step("draw the curves", draw_curves, {"plot": plot})
        steps[panel.at, ""] = step if plot.headings else None
    for at, group in panels_by_size(panels).items():
        plot = showing(size_plot(group), group[-1], drawn)
        step = Step("draw the curves", draw_sizes, {"plot": plot})
        steps[at, SIZES] = step if plot.headings else None
    scores = scores_of(panels)
    step = Step("compare the models", rank_models, {"scores": scores})
    steps[Coordinates(), MODELS] = step if scores else None
    return [(Entry(area=Area.OVERVIEW, at=at, part=part), steps[at, part]) for at, part in steps]


def draw_overview(run: Run, drawn: Sequence[Measure], scratch: Path) -> list[Stored]:
    """In this process and without the cache, for a selection from a run."""
    stored = []
    for number, (entry, step) in enumerate(plan_overview(run, drawn)):
        if step:
            folder = scratch / f"overview-{number}"
            step.work(Job(folder=folder, scratch=scratch), **step.arguments)
            found = SavedFindings.load(folder)
            entry.tables, entry.figures = found.tables, found.figures
            entry.statements = found.statements
            stored.append(Stored(folder / SHOWN, entry))
    return stored


def showing(plot: Plot, panel: Panel, measures: Sequence[Measure]) -> Plot:
    """The plot of these measures alone, if any are named."""
    if not measures:
        return plot
    named = (panel.headings.get(measure) for measure in dict.fromkeys(measures))
    headings = [heading for heading in named if heading in plot.headings]
    lead = plot.lead if plot.lead in headings else ""
    others = [each for each in headings if each != (lead or headings[0])]
    contrasts = {each: text for each, text in plot.contrasts.items() if each in others}
    return replace(plot, headings=headings, contrasts=contrasts, lead=lead)
