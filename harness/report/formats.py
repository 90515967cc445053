"""Tables as CSV, Markdown and LaTeX. In each, a user's text stays text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..base.spreadsheets import as_csv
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


def sheet_as_csv(sheet: Sheet) -> bytes:
    """An interval gets a column of its own."""
    return as_csv([dict(_flattened(row)) for row in sheet.rows])


def _flattened(row: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for column, value in row.items():
        yield column, value.mean if isinstance(value, Estimate) else value
        if isinstance(value, Estimate) and value.margin is not None:
            yield f"{column} ±", value.margin


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", " ".join(text.split()))


def as_markdown(sheet: Sheet) -> str:
    columns = sheet.columns
    rule = ["--:" if sheet.is_numeric(column) else ":--" for column in columns]
    head, *body = ([*map(markdown_text, row)] for row in _printed(sheet))
    table = "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])
    return f"**{markdown_text(sheet.title)}.** {markdown_text(_caption(sheet))}\n\n{table}\n"


def latex_text(text: str) -> str:
    """The text as LaTeX that prints it as it is."""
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
    parts = [sheet.caption, *sheet.notes]
    if len(sheet.rows) > PRINTED_ROWS:
        parts.append(f"The first {PRINTED_ROWS} of {len(sheet.rows):,} rows.")
    return " ".join(parts).strip()
