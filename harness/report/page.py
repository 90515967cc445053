"""The report as one self-contained page."""

import base64
from typing import Any

from jinja2 import Environment, PackageLoader

from .cells import Estimate, Sheet, write_cell
from .document import Document, Picture
from .methods import citations, differences_from_paper, methods_paragraph

LONG_TABLE = 60
"""A table with more rows is searched, sorted and paged in the browser."""


def render_page(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader("harness.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": write_cell, "source": _source, "data": _data}
    environment.tests |= {"sheet": lambda item: isinstance(item, Sheet)}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    run = document.run
    return environment.get_template("report.html").render(
        document=document,
        run=run,
        long_table=LONG_TABLE,
        methods=methods_paragraph(run, document.panels),
        citations=citations(run),
        differences=differences_from_paper(run),
    )


def _source(picture: Picture) -> str:
    return (
        "data:image/svg+xml;base64," + base64.b64encode(picture.file("svg").read_bytes()).decode()
    )


def _data(sheet: Sheet) -> list[list[Any]]:
    """Rows for the browser. A number is a pair: what to sort by, and what to show."""

    def cell(value: Any) -> Any:
        number = value.mean if isinstance(value, Estimate) else value
        if isinstance(number, int | float) and number == number:
            return [float(f"{number:.6g}"), write_cell(value)]
        return write_cell(value)

    columns = sheet.columns
    return [[cell(row.get(column)) for column in columns] for row in sheet.rows]
