"""The files at the top of a run's folder, made from all that the folder holds."""

from ..base.spreadsheets import as_csv
from ..engine.graph import Graph
from ..runs.drafts import Draft
from ..runs.folder import RunFolder
from ..runs.results import COLUMNS, Run
from .document import Document
from .overview import plan_overview
from .page import render_page


def publish_report(folder: RunFolder, graph: Graph) -> Run:
    run = Run(folder.path)
    folder.put_file("results.csv", as_csv(run.rows, COLUMNS))
    planned = [(Draft(entry), step and graph.add(step)) for entry, step in plan_overview(run)]
    graph.run()
    for draft, step in planned:
        if step:
            draft.add_shown(graph.result(step))
    folder.put([draft for draft, _ in planned])
    run = Run(folder.path)
    folder.put_file("report.html", render_page(Document(run)).encode())
    return run
