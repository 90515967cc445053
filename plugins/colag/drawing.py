"""Derivations as text, SVG, PDF and LaTeX. Each function takes any number of them."""

import io
import threading
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from harness.helpers.commands import latex_text

from .domain import Derivation
from .layout import INK, Picture, lay_out
from .tree import Node

_LINE_WIDTH = 0.8
_matplotlib_settings = threading.Lock()  # they are global, and a server draws in threads


def as_text(derivations: Iterable[Derivation]) -> str:
    """An indented tree for a terminal, with the leaves in quotes."""
    blocks = ([_title(each), *_indented(each.tree)] for each in derivations)
    return "\n".join("\n".join(lines) + "\n" for lines in blocks)


def as_brackets(derivations: Iterable[Derivation]) -> str:
    """A line for each, in the notation of the published database."""
    return "".join(f"{each.tree.brackets()}\n" for each in derivations)


def as_qtree(derivations: Iterable[Derivation]) -> str:
    """For the LaTeX packages qtree and adjustbox. A tree too large for the page is shrunk."""
    return "\n".join(
        f"% {_title(each)}\n"
        "% Needs \\usepackage{qtree,adjustbox}\n"
        "\\begin{adjustbox}{max totalsize={\\linewidth}{.95\\textheight},center}\n"
        f"\\Tree {_qtree(each.tree)}\n"
        "\\end{adjustbox}\n"
        for each in derivations
    )


def as_svg(derivations: Iterable[Derivation], titled: bool = True) -> str:
    """One `<svg>` element, as a file or for a page, with the trees one below the other."""
    derivations = list(derivations)
    pictures = [_picture(each, titled) for each in derivations]
    width = max((picture.width for picture in pictures), default=0)
    height = sum(picture.height for picture in pictures)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(svg, viewBox=f"0 0 {width:.1f} {height:.1f}", width=width, height=height)
    _set(svg, font_family="DejaVu Sans, Verdana, Arial, sans-serif", text_anchor="middle")
    SubElement(svg, "title").text = "; ".join(map(_title, derivations))
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    top = 0.0
    for picture in pictures:
        group = SubElement(svg, "g", transform=f"translate(0 {top:.1f})")
        path = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*line) for line in picture.lines)
        _set(SubElement(group, "path"), d=path, stroke=INK, stroke_width=_LINE_WIDTH)
        for label in picture.labels:
            text = SubElement(group, "text", {"font-weight": "bold"} if label.bold else {})
            _set(text, x=label.x, y=label.y, font_size=label.size, fill=label.colour)
            text.text = label.text
        top += picture.height
    return tostring(svg, encoding="unicode") + "\n"


def as_pdf(derivations: Iterable[Derivation]) -> bytes:
    """A page for each, cut to its size."""
    import matplotlib
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    file = io.BytesIO()
    with (
        _matplotlib_settings,
        matplotlib.rc_context({"pdf.fonttype": 42}),  # publishers refuse Type 3 fonts
        PdfPages(file, metadata={"CreationDate": None}) as pages,
    ):
        for picture in (_picture(each, titled=True) for each in derivations):
            figure = Figure(figsize=(picture.width / 72, picture.height / 72))
            axes = figure.add_axes((0, 0, 1, 1), xlim=(0, picture.width), ylim=(picture.height, 0))
            axes.set_axis_off()
            for x1, y1, x2, y2 in picture.lines:
                axes.plot((x1, x2), (y1, y2), color=INK, linewidth=_LINE_WIDTH)
            for x, y, text, size, colour, bold in picture.labels:
                weight = "bold" if bold else "normal"
                axes.text(x, y, text, size=size, color=colour, weight=weight, ha="center")
            pages.savefig(figure)
    return file.getvalue()


def _title(derivation: Derivation) -> str:
    return f"{derivation.sentence} (structure {derivation.id})"


def _picture(derivation: Derivation, titled: bool) -> Picture:
    return lay_out(derivation.tree, _title(derivation) if titled else "")


def _indented(node: Node) -> Iterator[str]:
    if len(node.children) == 1 and not node.children[0].children:
        yield f"{node.label} ── {node.children[0].brackets()}"
        return
    yield node.label if node.children else node.brackets()
    for number, child in enumerate(node.children, 1):
        first, later = ("└─ ", "   ") if number == len(node.children) else ("├─ ", "│  ")
        for place, line in enumerate(_indented(child)):
            yield (later if place else first) + line


def _qtree(node: Node, depth: int = 1) -> str:
    name = rf"\textbf{{{node.name}}}" if node.is_audible else node.name
    features = (rf"{{\tiny {latex_text(each)}}}" for each in node.feature_list)
    label = "{" + r"\\[-1.3ex]".join([name, *features]) + "}"
    if not node.children:
        return label
    children = "".join(f"\n{'  ' * depth}{_qtree(child, depth + 1)}" for child in node.children)
    return f"[.{label}{children} ]"


def _set(element: Element, **attributes: str | float) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.1f}")
