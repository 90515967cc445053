"""A whole report as one document, in Markdown or LaTeX."""

from collections.abc import Iterable, Iterator

from .cells import Sheet
from .document import Document
from .formats import as_markdown, latex_text, markdown_text
from .methods import citations, methods_paragraphs

_PREAMBLE = r"""\documentclass{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\usepackage[margin=2.2cm]{geometry}
\usepackage{adjustbox,array,booktabs,graphicx}
\extrafloats{500}
\makeatletter\setlength{\@fptop}{0pt}\setlength{\@fpsep}{20pt}\makeatother
\sloppy
\begin{document}"""


def methods_as_markdown(document: Document) -> str:
    return _joined(_markdown_prose(_methods(document)))


def methods_as_latex(document: Document) -> str:
    return _joined(_latex_prose(_methods(document)))


def report_as_markdown(document: Document) -> str:
    parts = list(_markdown_prose(_findings(document) | _methods(document)))
    for section in document.sections:
        parts.append(f"## {markdown_text(section.title)}")
        for item in section.items:
            if not isinstance(item, Sheet):
                parts.append(f"![{markdown_text(item.title)}](figures/{item.name}.png)")
                parts.append(markdown_text(f"{item.title}. {item.caption}"))
            elif item.rows:
                parts.append(as_markdown(item).rstrip())
    return _joined(parts)


def report_as_latex(document: Document) -> str:
    parts = [_PREAMBLE, *_latex_prose(_findings(document)), r"\input{methods.tex}"]
    for section in document.sections:
        parts.append(rf"\clearpage\section*{{{latex_text(section.title)}}}")
        for item in section.items:
            if not isinstance(item, Sheet):
                parts.append(rf"\input{{figures/{item.name}.tex}}")
            elif item.rows:
                parts.append(rf"\input{{tables/{item.name}.tex}}")
    return _joined([*parts, r"\end{document}"])


def _findings(document: Document) -> dict[str, list[str]]:
    found = [f"{place}: {text}" if place else text for place, text in document.statements]
    return {"What was found": [*found, *document.notices]}


def _methods(document: Document) -> dict[str, list[str]]:
    return {"Methods": methods_paragraphs(document), "References": citations(document.run)}


def _markdown_prose(sections: dict[str, list[str]]) -> Iterator[str]:
    for title, paragraphs in sections.items():
        if paragraphs:
            yield from [f"## {title}", *map(markdown_text, paragraphs)]


def _latex_prose(sections: dict[str, list[str]]) -> Iterator[str]:
    for title, paragraphs in sections.items():
        if paragraphs:
            yield from [rf"\section*{{{title}}}", *map(latex_text, paragraphs)]


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(parts) + "\n"
