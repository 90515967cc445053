"""Tables as CSV, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .cells import Estimate, Sheet

PRINTED_ROWS = 100
"""Markdown and LaTeX stop here. CSV has every row."""

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*!?"},  # not \\[, \\* or a ligature
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **{"ρ": r"$\rho$", "ε": r"$\varepsilon$", "δ": r"$\delta$", "τ": r"$\tau$", "±": r"$\pm$"},
    **{"→": r"$\to$", "−": "$-$", "×": r"$\times$", "≤": r"$\le$", "≥": r"$\ge$"},
}
_LONG_TEXT = 28  # characters, past which a LaTeX column wraps
_PAGE_ROWS = 30


def as_csv(rows: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> bytes:
    """Full precision. An interval gets a column of its own."""
    flat = [dict(_flattened(row)) for row in rows]
    columns = columns or list(dict.fromkeys(column for row in flat for column in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows([_csv_cell(row.get(column)) for column in columns] for row in flat)
    return text.getvalue().encode()


def _flattened(row: dict[str, Any]) -> Any:
    for column, value in row.items():
        yield column, value.mean if isinstance(value, Estimate) else value
        if isinstance(value, Estimate) and value.margin is not None:
            yield f"{column} ±", value.margin


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return None if isinstance(value, float) and math.isnan(value) else value


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", " ".join(text.split()))


def as_markdown(sheet: Sheet) -> str:
    columns = sheet.columns
    rule = ["--:" if sheet.is_numeric(column) else ":--" for column in columns]
    head, *body = ([*map(markdown_text, row)] for row in _printed(sheet))
    table = "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])
    return f"**{markdown_text(sheet.title)}.** {markdown_text(_caption(sheet))}\n\n{table}\n"


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


def as_latex(sheet: Sheet) -> str:
    """Needs the packages booktabs, longtable, array and adjustbox."""
    printed = _printed(sheet)
    widths = [max(map(len, column)) for column in zip(*printed, strict=True)]
    total = sum(min(width, 60) + 3 for width in widths)
    specification = "".join(
        "r"
        if sheet.is_numeric(column)
        else "l"
        if width <= _LONG_TEXT
        else rf">{{\raggedright\arraybackslash}}p{{{min(width, 60) / total:.2f}\linewidth}}"
        for column, width in zip(sheet.columns, widths, strict=True)
    )
    head, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in printed)
    caption = rf"\caption{{{latex_text(f'{sheet.title}. {_caption(sheet)}')}}}"
    caption += rf"\label{{tab:{sheet.name}}}"
    top = [r"\toprule", head, r"\midrule"]
    if len(body) > _PAGE_ROWS:
        lines = [r"{\scriptsize", rf"\begin{{longtable}}{{{specification}}}", caption + r" \\"]
        lines += [*top, r"\endfirsthead", *top, r"\endhead", *body, r"\bottomrule"]
        return "\n".join([*lines, r"\end{longtable}}", ""])
    lines = [r"\begin{table}[htbp]", r"\centering\small", caption]
    lines += [r"\begin{adjustbox}{max width=\linewidth}", rf"\begin{{tabular}}{{{specification}}}"]
    lines += [*top, *body, r"\bottomrule", r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"]
    return "\n".join([*lines, ""])


def _printed(sheet: Sheet) -> list[list[str]]:
    return [sheet.columns, *replace(sheet, rows=sheet.rows[:PRINTED_ROWS]).written]


def _caption(sheet: Sheet) -> str:
    cut = [f"The first {PRINTED_ROWS} of {len(sheet.rows):,} rows."] * (
        len(sheet.rows) > PRINTED_ROWS
    )
    return " ".join([sheet.caption, *sheet.notes, *cut]).strip()
