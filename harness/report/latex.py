"""Tables and figures as LaTeX that fits the page.

The layout rests on estimated widths, and `adjustbox` shrinks whatever is still too large for the
document that it is put in. So it needs that package, with booktabs, array and graphicx.
"""

import re
import textwrap

from .cells import WRITTEN_NUMBER, Sheet
from .fitting import PAGE_WIDTH, Block, Column, blocks_of
from .formats import latex_text, printed_caption, printed_rows
from .sections import Picture

_LONGEST_CELL = 600
_LONGEST_CAPTION = 700  # in a column of a two-column paper, under a quarter of the page
_FITTED = r"max width=\linewidth,max totalheight=0.7\textheight"
_EMS_A_CHARACTER = 0.5


def table_as_latex(sheet: Sheet) -> str:
    """One float, or several under one number if the table is too wide or too long for a page."""
    rows = [[_shortened(cell) for cell in row] for row in printed_rows(sheet)]
    blocks = list(blocks_of(sheet, rows))
    label = f"tab:{sheet.name}"
    caption, notes = _caption(sheet.title, printed_caption(sheet), "Table", label)
    continued = rf"\addtocounter{{table}}{{-1}}\caption[]{{{latex_text(sheet.title)}, continued.}}"
    # In a paper of two columns, a starred float spans both. Floats of one kind keep their order.
    kind = "table*" if max(block.width for block in blocks) > PAGE_WIDTH // 2 else "table"
    floats = [
        _float(kind, [continued if number else caption, *_tabular(block)])
        for number, block in enumerate(blocks)
    ]
    return "".join(floats) + notes


def figure_as_latex(picture: Picture) -> str:
    caption, notes = _caption(picture.title, picture.caption, "Figure", f"fig:{picture.name}")
    graphic = rf"\adjustbox{{{_FITTED}}}{{\includegraphics{{figures/{picture.name}.pdf}}}}"
    return _float("figure*", [graphic, caption]) + notes


def _float(kind: str, lines: list[str]) -> str:
    opening = [rf"\begin{{{kind}}}[htbp]", r"\centering\sloppy"]
    return "\n".join([*opening, *lines, rf"\end{{{kind}}}", ""])


def _caption(title: str, text: str, noun: str, label: str) -> tuple[str, str]:
    """A float cannot leave its page, so the end of a long caption follows it as a paragraph."""
    kept = title if title.endswith((".", "?")) else f"{title}."
    sentences = re.split(r"(?<=\.)\s+", text) if text else []
    while sentences and len(kept) + len(sentences[0]) < _LONGEST_CAPTION:
        kept += f" {sentences.pop(0)}"
    caption = rf"\caption{{{latex_text(kept)}}}\label{{{label}}}"
    if not sentences:
        return caption, ""
    opening = rf"\noindent\emph{{Notes to {noun}~\ref{{{label}}}.}}"
    return caption, f"\n{{\\small\\sloppy{opening} {latex_text(' '.join(sentences))}\\par}}\n"


def _tabular(block: Block) -> list[str]:
    columns = block.columns
    body = [_row([_cell(column, row) for column in columns]) for row in block.rows]
    return [
        r"\smallskip\small\setlength{\tabcolsep}{4pt}",
        rf"\begin{{adjustbox}}{{{_FITTED}}}",
        rf"\begin{{tabular}}{{@{{}}{''.join(map(_alignment, columns))}@{{}}}}",
        *(r"\toprule", _row([_heading(column) for column in columns]), r"\midrule"),
        *body,
        *(r"\bottomrule", r"\end{tabular}", r"\end{adjustbox}"),
    ]


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _alignment(column: Column) -> str:
    if column.wraps:
        return rf">{{\raggedright\arraybackslash}}p{{{column.width * _EMS_A_CHARACTER:g}em}}"
    return "r" if column.is_numeric else "l"


def _heading(column: Column) -> str:
    lines = textwrap.wrap(column.heading, column.width)
    if len(lines) < 2:
        return latex_text(column.heading)
    side = "r" if column.is_numeric else "l"
    stacked = r"\\".join(map(latex_text, lines))
    heading = rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"
    return rf"\multicolumn{{1}}{{l}}{{{heading}}}" if column.wraps else heading


def _cell(column: Column, row: int) -> str:
    cell = column.cells[row]
    if column.is_numeric:
        return latex_text(re.sub("^-", "−", cell))
    if number := WRITTEN_NUMBER.fullmatch(cell):
        whole, rest = latex_text(number["whole"]), latex_text(number["rest"])
        return rf"\makebox[{len(number['whole']) * _EMS_A_CHARACTER:g}em][r]{{{whole}}}{rest}"
    # The widest letters are twice as wide as the estimate.
    return latex_text(cell, column.width // 2 if column.wraps else len(cell))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]} […]"
