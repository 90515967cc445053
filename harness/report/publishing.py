"""The files at the top of a run's folder, made from all that the folder holds."""

from ..base.spreadsheets import as_csv
from ..engine.graph import Graph
from ..engine.steps import Step
from ..runs.drafts import Draft
from ..runs.entries import Area, Entry
from ..runs.folder import RunFolder
from ..runs.results import COLUMNS, Run
from ..study.coordinates import Coordinates
from .curves import draw_curves, draw_sizes
from .document import MODELS, SIZES, Document
from .names import Names
from .page import render_page
from .panels import panels_by_size, panels_of
from .plotted import size_plot, stage_plot
from .rankings import rank_models, scores_of


def publish_report(folder: RunFolder, graph: Graph) -> Run:
    run = Run(folder.path)
    folder.put_file("results.csv", as_csv(run.rows, COLUMNS))
    panels = panels_of(run, Names(run))
    # An entry with nothing to show is written too, so that it replaces an older one.
    steps: dict[tuple[Coordinates, str], Step | None] = {}
    for panel in panels:
        plot = stage_plot(panel)
        step = Step("draw the curves", draw_curves, {"plot": plot})
        steps[panel.at, ""] = graph.add(step) if plot.headings else None
    for at, group in panels_by_size(panels).items():
        plot = size_plot(group)
        step = Step("draw the curves", draw_sizes, {"plot": plot})
        steps[at, SIZES] = graph.add(step) if plot.headings else None
    scores = scores_of(panels)
    step = Step("compare the models", rank_models, {"scores": scores})
    steps[Coordinates(), MODELS] = graph.add(step) if scores else None
    graph.run()
    drafts = []
    for (at, part), planned in steps.items():
        drafts.append(Draft(Entry(area=Area.OVERVIEW, at=at, part=part)))
        if planned:
            drafts[-1].add_shown(graph.result(planned))
    folder.put(drafts)
    run = Run(folder.path)
    folder.put_file("report.html", render_page(Document(run)).encode())
    return run
