"""The files at the top of a run's folder, made from all that the folder holds."""

from ..engine.graph import Graph
from ..engine.steps import Step
from ..files import slug
from ..runs.entries import Entry
from ..runs.folder import RunFolder
from ..runs.results import COLUMNS, Run
from .curves import curve_data, draw_curves
from .document import OVERVIEW, Document
from .formats import as_csv
from .page import render_page
from .panels import panels_of


def publish_report(run: Run, folder: RunFolder, graph: Graph) -> None:
    folder.put_file("results.csv", as_csv(run.rows, COLUMNS))
    steps = []
    for panel in panels_of(run):
        data = curve_data(panel)
        step = (
            graph.add(Step("draw the curves", draw_curves, {"data": data}))
            if data["plots"]
            else None
        )
        steps.append((panel.labels, step))
    graph.run()
    for labels, step in steps:
        entry = Entry(f"{OVERVIEW}/{'_'.join(map(slug, labels.values()))}", labels)
        if step:
            entry.add_findings(graph.result(step))
        folder.put(entry)
    folder.put_file("report.html", render_page(Document(run)).encode())
