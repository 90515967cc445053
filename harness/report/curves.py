"""Drawing learning curves, curves over sizes, and one measure against another."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..engine.steps import action
from ..plugin.drawing import control_style, learner_style
from ..plugin.findings import Figure, Findings
from ..plugin.job import Job
from ..study.coordinates import CONTROLS
from .plotted import Curve, Plot, Point

Legend = dict[str, Any]

CONTRAST, LEAD_CURVE = "contrast", "lead-curve"
"""The figures that may stand on the first screen."""

_PANELS_ON_A_PAGE = 6
_SMALL = (4.4, 3.3)  # inches, for half a window or a phone


class _Style(NamedTuple):
    colour: str
    line: str
    marker: str


_WORDS, _AGES, _STAGES = "words seen", "age in months", "stage"
_PATHS = "Each line follows a learner as it learns."
_BANDS = (("shuffled", "held-out", "#999999"), ("held-out", "parrot", "#2a9d5c"))
_CONTROLS = (
    "Horizontal lines are the controls. The grey band runs from shuffled, which has the words "
    "without the grammar, to held-out, which is more real text; the green band from there to the "
    "parrot, which copies."
)


def stage_figure(plot: Plot) -> Figure:
    caption = f"{_CONTROLS if _has_controls(plot) else ''}{_ring(plot)}{_bars(plot)}"
    if any(curve.has_ages for curve in plot.models if curve.points):
        caption += " Children's ages have an axis of their own: no age equals a number of words."
    return _grid("curves", f"Learning curves: {plot.title}", caption.strip(), plot, _draw_stages)


def size_figure(plot: Plot) -> Figure:
    caption = (
        f"{plot.note} The parrot and shuffled are made from each size's own input.{_bars(plot)}"
    )
    return _grid("size-curves", f"Curves over sizes: {plot.title}", caption, plot, _draw_sizes)


@action(6, "matplotlib")
def draw_curves(job: Job, plot: Plot) -> None:
    figures = _in_pages(stage_figure, plot)
    lead = plot.lead or plot.headings[0]
    for number, (heading, caption) in enumerate(plot.contrasts.items(), 1):
        figures.append(
            Figure(
                CONTRAST if number == 1 else f"{CONTRAST}-{number}",
                f"{lead} against {heading}: {plot.title}",
                partial(_draw_contrast, plot=plot, across=heading, up=lead),
                f"{caption} {_PATHS}{_ring(plot)}{_bars(plot)}",
                _SMALL,
            )
        )
    if plot.lead and not plot.contrasts and len(plot.headings) > 1:
        alone = replace(plot, headings=[lead])
        controls = " Horizontal lines are the controls." if _has_controls(alone) else ""
        caption = f"{_PATHS}{controls}{_ring(plot)}{_bars(plot)}"
        figures.append(_grid(LEAD_CURVE, f"{lead}: {plot.title}", caption, alone, _draw_stages))
    Findings(figures=figures).save(job.folder)


@action(2, "matplotlib")
def draw_sizes(job: Job, plot: Plot) -> None:
    Findings(figures=_in_pages(size_figure, plot)).save(job.folder)


def _in_pages(make: Callable[[Plot], Figure], plot: Plot) -> list[Figure]:
    """One figure, or several if it would not fit a printed page with its caption."""
    figures = []
    for number, start in enumerate(range(0, len(plot.headings), _PANELS_ON_A_PAGE), 1):
        figure = make(replace(plot, headings=plot.headings[start : start + _PANELS_ON_A_PAGE]))
        if number > 1:
            figure.name, figure.title = f"{figure.name}-{number}", f"{figure.title}, continued"
        figures.append(figure)
    return figures


def _ring(plot: Plot) -> str:
    has_best = any(point.is_best for curve in plot.models for point in curve.points)
    return " A ring marks the best stage." if has_best else ""


def _has_controls(plot: Plot) -> bool:
    return any(control.showing(each) for control in plot.controls for each in plot.headings)


def _bars(plot: Plot) -> str:
    points = (point for curve in [*plot.models, *plot.controls] for point in curve.points)
    has_bars = any(margin for point in points for margin in point.margins.values())
    return " Bars are 95% intervals over seeds." if has_bars else ""


def _grid(
    name: str, title: str, caption: str, plot: Plot, fill: Callable[[Any, Plot, str], Legend]
) -> Figure:
    """A figure with a pair of axes for each heading."""
    rows, columns = math.ceil(len(plot.headings) / 2), min(2, len(plot.headings))

    def draw(figure: Any) -> None:
        legend: Legend = {}
        for number, heading in enumerate(plot.headings, 1):
            legend |= fill(figure.add_subplot(rows, columns, number, ylabel=heading), plot, heading)
        _add_legend(figure, legend)

    size = _SMALL if len(plot.headings) == 1 else (6.3, 0.6 + 2.2 * rows)
    return Figure(name, title, draw, caption, size)


def _draw_stages(axes: Any, plot: Plot, heading: str) -> Legend:
    """Words seen, ages and bare stages do not line up, so each gets its own axes, side by side."""
    curves = {index: curve for index, curve in enumerate(plot.models) if curve.showing(heading)}
    scales = {index: _scale(curve) for index, curve in curves.items()}
    used = [scale for scale in (_WORDS, _AGES, _STAGES) if scale in scales.values()] or [_STAGES]
    axes_of = dict(zip(used, _side_by_side(axes, len(used)), strict=True))
    legend: Legend = {}
    for index, curve in curves.items():
        scale, points = scales[index], curve.showing(heading)
        if scale is None:
            level, colour = points[0].values[heading], _style(index).colour
            legend[curve.name] = axes_of[used[0]].axhline(level, color=colour, linestyle="-.")
        else:
            places = [_place(point, curve, scale) for point in points]
            legend[curve.name] = _plot(axes_of[scale], places, points, heading, _style(index))
    for scale, own in axes_of.items():
        own.set_xlabel(scale)
        if scale == _WORDS:
            _label_words(own, scale)
        elif scale == _STAGES:
            _label_stages(own, [curves[index] for index in curves if scales[index] == scale])
        legend |= _draw_controls(own, plot.controls, heading)
    return legend


def _scale(curve: Curve) -> str | None:
    """None for a model that is taken as it is, with one stage."""
    if curve.has_ages:
        return _AGES
    if curve.has_words:
        return _WORDS
    return _STAGES if len(curve.points) > 1 else None


def _place(point: Point, curve: Curve, scale: str) -> float | None:
    if scale == _STAGES:
        return curve.points.index(point)
    return point.age_months if scale == _AGES else point.words


def _side_by_side(axes: Any, count: int) -> list[Any]:
    """Axes that take the place of these, and share one vertical scale."""
    if count == 1:
        return [axes]
    grid = axes.get_subplotspec().subgridspec(1, count, width_ratios=[1.7] + [1] * (count - 1))
    parts = list(grid.subplots(sharey=True))
    parts[0].set_ylabel(axes.get_ylabel())
    axes.remove()
    return parts


def _draw_sizes(axes: Any, plot: Plot, heading: str) -> Legend:
    styles = [*map(_style, range(len(plot.models))), *map(_control_style, CONTROLS)]
    legend: Legend = {}
    for curve, style in zip([*plot.models, *plot.controls], styles, strict=True):
        if points := curve.showing(heading):
            legend[curve.name] = _plot(
                axes, [each.words for each in points], points, heading, style
            )
    _label_words(axes, "words of input (0.8 of the size)")
    sizes = {point.words for curve in plot.models for point in curve.points if point.words}
    axes.set_xticks(sorted({float(f"{words:.2g}") for words in sizes}))
    return legend


def _draw_contrast(figure: Any, plot: Plot, across: str, up: str) -> None:
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    legend: Legend = {}
    for index, curve in enumerate(plot.models):
        if points := [point for point in curve.showing(up) if across in point.values]:
            places = [point.values[across] for point in points]
            legend[curve.name] = _plot(axes, places, points, up, _style(index))
    for curve in plot.controls:
        values, style = curve.points[0].values, _control_style(curve.name)
        if across in values and up in values:
            legend[curve.name] = axes.scatter(
                values[across], values[up], s=70, color=style.colour, marker=style.marker, zorder=3
            )
            if curve.name == "held-out" and across == plot.copying and values[across]:
                _mark_copying(axes, values[across] / 2)
    _add_legend(figure, legend)


def _mark_copying(axes: Any, limit: float) -> None:
    axes.use_sticky_edges = False
    axes.axvspan(0, limit, color="#b3453b", alpha=0.08, linewidth=0)
    at_foot = {"transform": axes.get_xaxis_transform(), "ha": "center"}
    axes.text(limit / 2, 0.04, "copies", color="#b3453b", **at_foot)


def _draw_controls(axes: Any, controls: list[Curve], heading: str) -> Legend:
    points = {curve.name: curve.points[0] for curve in controls if curve.showing(heading)}
    levels = {name: point.values[heading] for name, point in points.items()}
    axes.use_sticky_edges = False
    axes.set_ymargin(0.08)
    for low, high, colour in _BANDS:
        if low in levels and high in levels:
            axes.axhspan(levels[low], levels[high], color=colour, alpha=0.12, linewidth=0)
    legend = {}
    for number, (name, level) in enumerate(levels.items(), 1):
        style = _control_style(name)
        legend[name] = axes.axhline(level, color=style.colour, linestyle=style.line, linewidth=1)
        if margin := points[name].margins[heading]:
            at_edge = {"transform": axes.get_yaxis_transform(), "elinewidth": 0.8}
            axes.errorbar(0.015 * number, level, margin, color=style.colour, **at_edge)
    return legend


def _plot(
    axes: Any, places: Sequence[Any], points: list[Point], heading: str, style: _Style
) -> Any:
    values = [point.values[heading] for point in points]
    margins = [point.margins[heading] for point in points]
    look = {"color": style.colour, "linestyle": style.line, "marker": style.marker}
    line = axes.errorbar(places, values, margins if any(margins) else None, elinewidth=0.8, **look)
    for place, value, point in zip(places, values, points, strict=True):
        if point.is_best:
            axes.scatter(place, value, s=90, facecolors="none", edgecolors=style.colour)
    return line


def _control_style(name: str) -> _Style:
    style = control_style(name)
    return _Style(style["color"], style["linestyle"], style["marker"])


def _style(model: int) -> _Style:
    style = learner_style(model)
    return _Style(style["color"], "-", style["marker"])


def _label_stages(axes: Any, curves: list[Curve]) -> None:
    """By their names if they are one model's, and else by number."""
    count = max((len(curve.points) for curve in curves), default=0)
    if len(curves) == 1:
        names = [point.name[:12] for point in curves[0].points]
        axes.set_xticks(range(count), names, fontsize=6.5, rotation=30)
    else:
        axes.set_xticks(range(count), [str(n) for n in range(1, count + 1)], fontsize=6.5)
    axes.set_xlim(-0.4, max(count, 1) - 0.6)


def _label_words(axes: Any, label: str) -> None:
    from matplotlib.ticker import EngFormatter, NullFormatter

    axes.set(xscale="log", xlabel=label)
    axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())


def _add_legend(figure: Any, legend: Legend) -> None:
    names = sorted(legend, key=lambda name: name in CONTROLS)
    widths = [len(name) + 7 for name in names] or [1]
    room = int(15 * figure.get_figwidth())  # characters
    columns = len(widths) if sum(widths) <= room else max(1, min(6, room // max(widths)))
    figure.legend(
        [legend[name] for name in names], names, loc="outside upper center", ncols=columns
    )
