"""One look for every figure, and its files."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_NO_DATE: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
FIGURE_FORMATS = ("svg", "pdf", "png")


def render(
    draw: Callable[[Any], object],
    size: tuple[float, float],
    stem: Path,
    formats: Iterable[str] = FIGURE_FORMATS,
) -> None:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler
    from matplotlib.ticker import LogFormatter, LogFormatterMathtext, NullFormatter

    style: Any = {
        "font.size": 8.5,
        "axes.titlesize": 9,
        "legend.fontsize": 8,
        "legend.frameon": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=_COLOURS),
        "lines.linewidth": 1.4,
        "lines.markersize": 4,
        "text.parse_math": False,  # a user's $ is a dollar sign
        "text.usetex": False,
        "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
        "svg.hashsalt": "harness",  # the same figure gives the same bytes
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            # A log axis's default labels are TeX, which would show as it is written.
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                axis.set(major_formatter=LogFormatter(), minor_formatter=NullFormatter())
        for format in formats:
            figure.savefig(f"{stem}.{format}", dpi=300, metadata=_NO_DATE.get(format))
            figure.set_layout_engine(None)  # laying out is half the work, and once is enough
