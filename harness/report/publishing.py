"""The files at the top of a run's folder, made from all that the folder holds."""

from ..base.labels import slug
from ..engine.graph import Graph
from ..engine.steps import Step
from ..runs.entries import Entry
from ..runs.folder import RunFolder
from ..runs.results import COLUMNS, Run
from .curves import curve_data, draw_curves
from .document import OVERVIEW, Document
from .formats import as_csv
from .page import render_page
from .panels import panels_of
from .rankings import rank_models, ranking_data


def publish_report(run: Run, folder: RunFolder, graph: Graph) -> None:
    folder.put_file("results.csv", as_csv(run.rows, COLUMNS))
    panels, steps = panels_of(run), []
    for panel in panels:
        data = curve_data(panel)
        step = Step("draw the curves", draw_curves, {"data": data})
        steps.append((panel.labels, graph.add(step) if data["headings"] else None))
    records = ranking_data(panels)
    step = Step("compare the models", rank_models, {"records": records})
    steps.append(({}, graph.add(step) if records else None))
    graph.run()
    for labels, planned in steps:
        entry = Entry(f"{OVERVIEW}/{'_'.join(map(slug, labels.values())) or 'models'}", labels)
        if planned:
            entry.add_findings(graph.result(planned))
        folder.put(entry)
    folder.put_file("report.html", render_page(Document(run)).encode())
