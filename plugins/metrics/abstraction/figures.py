"""The figures of abstraction."""

from functools import partial
from typing import Any

import numpy as np

from harness import Figure

from .shifts import SIDES, Shifts
from .statistics import BINS, Array, Curve

_COLOURS = {"real": "C0", "null": "#777777", "difference": "C1"}


def cosines_by_stage(cosines: dict[str, Array]) -> Figure:
    def draw(figure: Any) -> None:
        axes = figure.add_subplot()
        _boxes(axes, [values[np.isfinite(values)] for values in cosines.values()], list(cosines))
        axes.set(xlabel="stage", ylabel="cosine of cat1 and cat2")

    caption = (
        "Each box covers the minimal pairs that the sample holds, counted below it; whiskers span "
        "90% of them. Cosines move with sample size, so compare stages with held-out."
    )
    return Figure("cosines", "Minimal pairs' cosines by stage", draw, caption, (6.3, 2.8))


def shift_curve(shifts: Shifts, between: str) -> Figure:
    caption = (
        f"Shift {between}, and in the null. Darker cells hold more pairs. The curves are parabolas "
        "fitted with log frequency and f(cat1)/f(cat2) held at their means, drawn over the middle "
        "80% of input cosines."
    )
    draw = partial(_draw_curve, shifts=shifts)
    return Figure("shift-curve", "Shift against input cosine", draw, caption, (6.3, 2.8))


def bin_boxes(shifts: Shifts, between: str) -> Figure:
    def draw(figure: Any) -> None:
        grid = figure.subplots(2, 2, sharey=True)
        for row, side in zip(grid, SIDES, strict=True):
            for axes, (name, shift) in zip(row, shifts.both.items(), strict=True):
                _boxes(axes, shifts.bins(side, shift), list(BINS), _COLOURS[name])
                axes.set_title(f"by {side}, {name}")
            row[0].set_ylabel("mean input cosine")
        figure.supxlabel("mean shift", fontsize="medium")

    caption = f"Catenae binned by their mean shift {between}, and by that in the null."
    return Figure("bins", "Input cosine by bin of shift", draw, caption, (6.3, 4.2))


def _boxes(axes: Any, groups: list[Array], labels: list[str], colour: str = "C0") -> None:
    filled = [place for place, values in enumerate(groups) if len(values)]
    if filled:
        style = {
            "boxprops": {"facecolor": colour, "alpha": 0.45},
            "medianprops": {"color": "black"},
        }
        shown = [groups[place] for place in filled]
        axes.boxplot(
            shown,
            positions=filled,
            whis=(5, 95),
            showfliers=False,
            patch_artist=True,
            widths=0.5,
            **style,
        )
    ticks = [f"{label}\n{len(values):,}" for label, values in zip(labels, groups, strict=True)]
    axes.set_xticks(range(len(groups)), ticks, fontsize=min(8, 80 / len(groups)))
    axes.set_xlim(-0.5, len(groups) - 0.5)


def _draw_curve(figure: Any, shifts: Shifts) -> None:
    *clouds, fits = figure.subplots(1, 3)
    reach = max(float(np.nanquantile(np.abs(shifts.real), 0.995)), 0.01)
    extent = (min(0, np.nanmin(shifts.input_cosine)), 1, -reach, reach)
    for axes, (name, shift) in zip(clouds, shifts.both.items(), strict=True):
        known = np.isfinite(shift)
        if known.any():
            x, y = shifts.input_cosine[known], shift[known]
            axes.hexbin(
                x, y, gridsize=26, extent=extent, bins="log", cmap="Greys", linewidths=0, mincnt=1
            )
        axes.set(title=name, xlim=extent[:2], ylim=extent[2:])
    for name, curve in shifts.curves.items():
        if isinstance(curve, Curve):
            x = np.linspace(*curve.span)
            y = np.polynomial.polynomial.polyval(x, curve.coefficients)
            fits.plot(x, y, "--" if name == "difference" else "-", color=_COLOURS[name], label=name)
    if fits.lines:
        figure.legend(loc="outside lower center", ncols=3)
    fits.set_title("fitted")
    clouds[0].set_ylabel("shift")
    for axes in (*clouds, fits):
        axes.axhline(0, color="black", linewidth=0.5)
        axes.set_xlabel("input cosine")
