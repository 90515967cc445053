"""Tables as CSV and Markdown, and text as Markdown and LaTeX. A user's text stays text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..base.spreadsheets import as_csv
from .cells import Estimate, Sheet

PRINTED_ROWS = 100
"""Markdown and LaTeX stop here. CSV has every row."""

_GREEK = {
    letter: "$\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda") + "$"
    for letter in "αβγδζηθικλμνξπρστυφχψω"
}
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*!?"},  # not \\[, \\* or a ligature
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **_GREEK,
    **{"ε": r"$\varepsilon$", "Δ": r"$\Delta$", "Σ": r"$\Sigma$", "₂": "$_2$", "±": r"$\pm$"},
    **{"→": r"$\to$", "−": "$-$", "×": r"$\times$", "≤": r"$\le$", "≥": r"$\ge$"},
    **{"≈": r"$\approx$", "≠": r"$\neq$", "↔": r"$\leftrightarrow$", "∞": r"$\infty$"},
}
_PIECE_OF_A_WORD = re.compile(r"[^\W_]{1,10}[\W_]{0,2}|.")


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
    head, *body = ([*map(markdown_text, row)] for row in [columns, *printed_rows(sheet)])
    table = "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])
    return f"**{markdown_text(sheet.title)}.** {markdown_text(printed_caption(sheet))}\n\n{table}\n"


def latex_text(text: str, longest_word: int = 32) -> str:
    """The text as LaTeX that prints it as it is. A longer word may break across lines."""
    return " ".join(_latex_word(word, longest_word) for word in text.split())


def _latex_word(word: str, longest: int) -> str:
    pieces = _PIECE_OF_A_WORD.findall(word) if len(word) > longest else [word]
    escaped = ("".join(_ESCAPES.get(each, each) for each in piece) for piece in pieces)
    return re.sub("-(?=-)", "-{}", r"\allowbreak{}".join(escaped))  # two hyphens are no dash


def printed_rows(sheet: Sheet) -> list[list[str]]:
    return replace(sheet, rows=sheet.rows[:PRINTED_ROWS]).written


def printed_caption(sheet: Sheet) -> str:
    parts = [sheet.caption, *sheet.notes]
    if len(sheet.rows) > PRINTED_ROWS:
        parts.append(f"The first {PRINTED_ROWS} of {len(sheet.rows):,} rows.")
    return " ".join(parts).strip()
