"""The report as one self-contained page."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader

from .budget import Budget, Contents, Item
from .cells import Sheet
from .columns import column_groups, column_widths, group_width
from .document import Document
from .methods import citations, differences_from_paper, methods_paragraphs
from .sections import Section

LARGEST_PAGE = 4_800_000
"""In bytes, so that a report can be sent by mail."""

_WIDEST_TABLE = 132  # characters, which fit a window of 1280 pixels and, in small type, a sheet
_WRAPPED_TEXT = 20
_LONGEST_NAME = 30
_FOR_HEADINGS = 50_000  # bytes for the chapters' headings and terms


@dataclass(frozen=True)
class Column:
    number: int
    heading: str
    kind: str
    """`number` aligns right, `name` stays on a line if it can, and `prose` wraps."""


@dataclass(frozen=True)
class Part:
    """As many of a table's columns as fit side by side."""

    columns: list[Column]
    characters: int


def render_page(document: Document) -> str:
    environment = _environment()
    page = environment.get_template("report.html")
    parts: Any = environment.get_template("parts.html").module
    fixed = {
        "document": document,
        "methods": methods_paragraphs(document),
        "citations": citations(document.run),
        "differences": differences_from_paper(document),
    }

    def section_html(section: Section) -> str:
        return str(parts.section(section, {}))

    def item_html(item: Item) -> str:
        return str(parts.table(item) if isinstance(item, Sheet) else parts.picture(item))

    bare = page.render(fixed, contents=Contents()).encode()
    budget = Budget(LARGEST_PAGE - len(bare) - _FOR_HEADINGS, section_html, item_html)
    return page.render(fixed, contents=budget.fill(document.sections))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["parts"] = _parts
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def _parts(sheet: Sheet) -> list[Part]:
    columns = {}
    for number, heading in enumerate(sheet.columns):
        longest = max((len(row[number]) for row in sheet.written), default=0)
        text = "prose" if longest > _LONGEST_NAME else "name"
        columns[heading] = Column(number, heading, "number" if sheet.is_numeric(heading) else text)
    widths = column_widths(sheet, _WRAPPED_TEXT, wraps_headings=True)
    return [
        Part([columns[heading] for heading in group], group_width(group, widths))
        for group in column_groups(sheet, widths, _WIDEST_TABLE, _WIDEST_TABLE / 2)
    ]
