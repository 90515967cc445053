"""Splitting a wide table into parts that each fit. Widths are in characters."""

import math
from itertools import takewhile

from rich.cells import cell_len

from .cells import Sheet

_GAP = 2


def column_widths(sheet: Sheet, wrapped: int, wraps_headings: bool) -> dict[str, int]:
    """Text that is longer than `wrapped` wraps. Numbers never do."""
    widths = {}
    for heading, *cells in zip(sheet.columns, *sheet.written, strict=True):
        pieces = heading.split() if wraps_headings else [heading]
        width = max(map(cell_len, [*pieces, *cells]), default=0)
        widths[heading] = width if sheet.is_numeric(heading) else min(width, wrapped)
    return widths


def group_width(group: list[str], widths: dict[str, int]) -> int:
    return sum(widths[column] + _GAP for column in group) - _GAP


def column_groups(
    sheet: Sheet, widths: dict[str, int], room: int, for_names: float = math.inf
) -> list[list[str]]:
    """As few groups as fit, alike in width. Each is led by the columns that name the rows.

    Those are the leading columns of text, or as many of them as fit within `for_names`.
    """
    if group_width(sheet.columns, widths) <= room:
        return [sheet.columns]
    texts = list(takewhile(lambda column: not sheet.is_numeric(column), sheet.columns))
    names = sheet.columns[: max(len(texts), sheet.naming_columns)]
    while len(names) > sheet.naming_columns and group_width(names, widths) > for_names:
        names.pop()

    def groups_within(width: int) -> list[list[str]]:
        groups = [list(names)]
        for column in sheet.columns[len(names) :]:
            if groups[-1] != names and group_width([*groups[-1], column], widths) > width:
                groups.append(list(names))
            groups[-1].append(column)
        return groups

    fewest = len(groups_within(room))
    tried = (groups_within(width) for width in range(room // 2, room + 1))
    return next(groups for groups in tried if len(groups) == fewest)
