"""A run's tables and figures as files for a paper."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..base.errors import HarnessError
from ..base.folders import is_our_output, mark_export
from ..base.output import write_keeping_older
from ..plugin.drawing import FIGURE_FORMATS
from ..runs.results import Run
from .cells import Sheet
from .document import Document, Extent, Picture
from .formats import as_latex, as_markdown, latex_text, markdown_text, sheet_as_csv
from .methods import citations, methods_paragraphs
from .page import render_page
from .sharing import shared_results, shared_settings

FORMATS = ("csv", "markdown", "latex", *FIGURE_FORMATS, "html")
_SETTINGS = "settings.json"
_ALIASES = {"md": "markdown", "tex": "latex"}
_PREAMBLE = r"""\documentclass{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\usepackage[margin=2.2cm]{geometry}
\usepackage{adjustbox,array,booktabs,graphicx,longtable}
\setlength{\LTcapwidth}{\linewidth}
\begin{document}"""


def export_report(
    run: Run | Path | str,
    formats: Iterable[str] = (),
    out: Path | str | None = None,
    *,
    share: bool = False,
) -> list[Path]:
    """Write a run's tables and figures to `out`, by default `export` in its folder.

    `share` leaves out all text of the corpus and the babble, and adds every number and setting.
    Its default folder is `share`.
    """
    run = run if isinstance(run, Run) else Run(run)
    formats = [formats] if isinstance(formats, str) else formats
    names = [name.strip().lower() for each in formats for name in each.split(",")]
    wanted = {_ALIASES.get(name, name) for name in names} or set(FORMATS)
    if unknown := sorted(wanted - set(FORMATS)):
        raise HarnessError(f"There is no format {unknown[0]!r}. Choose from {', '.join(FORMATS)}.")
    # The whole documents show the figures, so they need those files too.
    wanted |= {f for whole, f in (("latex", "pdf"), ("markdown", "png")) if whole in wanted}
    folder = Path(out or run.folder / ("share" if share else "export"))
    if share and any(folder.glob("*")) and not (folder / _SETTINGS).exists():
        raise HarnessError(f"{folder} holds other files, which may quote text. Give an empty one.")
    if not share and (folder / _SETTINGS).exists() and is_our_output(folder):
        raise HarnessError(f"{folder} is an export for sharing. Give --out another folder.")
    files = dict(_files(Document(run, Extent.WHOLE, quotes_text=not share), wanted))
    mark_export(folder, files)
    return [write_keeping_older(folder, name, content) for name, content in files.items()]


def _files(document: Document, wanted: set[str]) -> Iterator[tuple[str, str | bytes]]:
    for item in document.items():
        if isinstance(item, Picture):
            for format in sorted(wanted & set(FIGURE_FORMATS)):
                yield f"figures/{item.name}.{format}", item.file(format).read_bytes()
        elif item.rows:
            if "csv" in wanted:
                yield f"tables/{item.name}.csv", sheet_as_csv(item)
            if "markdown" in wanted:
                yield f"tables/{item.name}.md", as_markdown(item)
            if "latex" in wanted:
                yield f"tables/{item.name}.tex", as_latex(item)
    if "markdown" in wanted:
        yield "report.md", "\n\n".join(_whole_markdown(document)) + "\n"
    if "latex" in wanted:
        yield "report.tex", "\n\n".join(_whole_latex(document)) + "\n"
    if "html" in wanted:
        yield "report.html", render_page(Document(document.run, Extent.PAGE, document.quotes_text))
    if not document.quotes_text:
        yield "results.csv", shared_results(document)
        yield _SETTINGS, shared_settings(document)


def _prose(document: Document) -> dict[str, list[str]]:
    found = [f"{place}: {text}" if place else text for place, text in document.statements]
    return {
        "What was found": [*found, *document.notices],
        "Methods": methods_paragraphs(document),
        "References": citations(document.run),
    }


def _whole_markdown(document: Document) -> Iterator[str]:
    for title, paragraphs in _prose(document).items():
        yield from [f"## {title}", *map(markdown_text, paragraphs)]
    for section in document.sections:
        yield f"## {markdown_text(section.title)}"
        for item in section.items:
            if isinstance(item, Picture):
                yield f"![{markdown_text(item.title)}](figures/{item.name}.png)"
                yield markdown_text(f"{item.title}. {item.caption}")
            elif item.rows:
                yield as_markdown(item).rstrip()


def _whole_latex(document: Document) -> Iterator[str]:
    yield _PREAMBLE
    for title, paragraphs in _prose(document).items():
        yield from [rf"\section*{{{title}}}", *map(latex_text, paragraphs)]
    for section in document.sections:
        yield rf"\clearpage\section*{{{latex_text(section.title)}}}"
        for item in section.items:
            if not isinstance(item, Sheet):
                graphic = rf"\includegraphics[width=\linewidth]{{figures/{item.name}.pdf}}"
                caption = rf"\caption{{{latex_text(f'{item.title}. {item.caption}')}}}"
                yield rf"\begin{{figure}}[htbp]\centering{graphic}{caption}\end{{figure}}"
            elif item.rows:
                yield rf"\input{{tables/{item.name}.tex}}"
    yield r"\end{document}"
