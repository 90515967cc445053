"""The report as one self-contained page."""

import base64
from typing import Any

from jinja2 import Environment, PackageLoader

from .cells import Sheet, number_in
from .document import Document, Picture
from .methods import citations, differences_from_paper, methods_paragraphs

LONG_TABLE = 40
"""A table with more rows is searched, sorted and paged in the browser."""


def render_page(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader("harness.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"classes": _classes, "source": _source, "data": _data}
    environment.tests |= {"sheet": lambda item: isinstance(item, Sheet)}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("report.html").render(
        document=document,
        long_table=LONG_TABLE,
        methods=methods_paragraphs(document),
        citations=citations(document.run),
        differences=differences_from_paper(document),
    )


def _source(picture: Picture) -> str:
    return (
        "data:image/svg+xml;base64," + base64.b64encode(picture.file("svg").read_bytes()).decode()
    )


def _data(sheet: Sheet) -> list[list[Any]]:
    """Rows for the browser. A number is a pair: what to sort by, and what to show."""

    def cell(value: Any, written: str) -> Any:
        number = number_in(value)
        return written if number is None else [float(f"{number:.6g}"), written]

    rows = ([row.get(column) for column in sheet.columns] for row in sheet.rows)
    return [[*map(cell, row, written)] for row, written in zip(rows, sheet.written, strict=True)]


def _classes(sheet: Sheet) -> list[str]:
    """For each column: numbers align right, and only long text wraps."""
    widths = (max(map(len, column)) for column in zip(sheet.columns, *sheet.written, strict=True))
    return [
        "number" if sheet.is_numeric(column) else "prose" if width > 44 else "name"
        for column, width in zip(sheet.columns, widths, strict=True)
    ]
