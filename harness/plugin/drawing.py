"""One look for every figure, and its files."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_NO_DATE: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DPI = 300
FIGURE_FORMATS = ("svg", "pdf", "png")
_CONTROL_STYLES = {
    "held-out": {"color": "#2a9d5c", "linestyle": "-", "marker": "*"},
    "parrot": {"color": "#666666", "linestyle": "--", "marker": "P"},
    "shuffled": {"color": "#b3453b", "linestyle": ":", "marker": "X"},
}


def learner_style(place: int) -> dict[str, str]:
    """The `color` and `marker` of a learner, by its place in `by_number`'s order."""
    colour = f"C{(0, 1, 3, 4, 5, 6)[place % 6]}"  # C2 is as green as held-out
    return {"color": colour, "marker": "os^Dv"[place % 5]}


def control_style(name: str) -> dict[str, str]:
    """The `color`, `linestyle` and `marker` of held-out, parrot or shuffled."""
    return dict(_CONTROL_STYLES[name])


def render(
    draw: Callable[[Any], object],
    size: tuple[float, float],
    stem: Path,
    formats: Iterable[str] = FIGURE_FORMATS,
) -> None:
    import matplotlib
    from matplotlib.backends.backend_agg import FigureCanvasAgg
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
        figure = Figure(figsize=size, dpi=_DPI, layout="constrained")
        FigureCanvasAgg(figure)  # which measures the texts
        draw(figure)
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            # A log axis's default labels are TeX, which would show as it is written.
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                axis.set(major_formatter=LogFormatter(), minor_formatter=NullFormatter())
        _lay_out(figure)
        for format in formats:
            figure.savefig(f"{stem}.{format}", dpi=_DPI, metadata=_NO_DATE.get(format))


def _lay_out(figure: Any) -> None:
    """Once for all formats. Saving would draw the whole figure an extra time to do it."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if not axis.get_label_text():  # or each drawing measures the ticks to place it
                axis.set_label_coords(0.5, 0.5)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
