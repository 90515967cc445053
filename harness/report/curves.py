"""Learning curves with the controls as bands, and one measure against another."""

import math
from functools import partial
from typing import Any

from ..engine.steps import action
from ..pipeline.measuring import SHOWN
from ..plugin.findings import Figure, Findings
from ..plugin.job import Job
from ..runs.results import CUT
from ..study.matrix import CONTROLS
from .panels import Line, Panel

Data = dict[str, Any]

_CONTROL_STYLES = {
    "held-out": ("#2a9d5c", "-", "*"),
    "parrot": ("#666666", "--", "P"),
    "shuffled": ("#b3453b", ":", "X"),
}
_CAPTION = (
    "Horizontal lines are the controls. The grey band runs from shuffled, which has the words "
    "without the grammar, to held-out, which is more real text; the green band from there to the "
    "parrot, which copies. A ring marks the best stage. Bars are 95% intervals over seeds."
)


def curve_data(panel: Panel) -> Data:
    """A panel as the plain data that its figures show, which is also their cache key."""

    def point(line: Line) -> Data:
        estimates = {heading: line[measure] for measure, heading in panel.headings.items()}
        values = {
            h: [e.mean, e.margin or 0] for h, e in estimates.items() if e and e.mean is not None
        }
        name = line.label or line.stage
        return {"words": line.words_seen, "name": name, "best": line.is_best, "values": values}

    models: list[list[Any]] = [
        [panel.names("model", model), [point(line) for line in lines if line.stage]]
        for model, lines in panel.stages.items()
    ]
    shown = {heading for _, points in models for each in points for heading in each["values"]}
    headings = [heading for heading in panel.headings.values() if heading in shown]
    controls = {name: point(panel.references[name]) for name in CONTROLS}
    for (metric, measure), heading in panel.headings.items():
        if (metric, measure + CUT) in panel.headings:  # at another size, held-out is no ceiling
            controls["held-out"]["values"].pop(heading, None)
    return {
        "title": panel.title,
        "headings": headings,
        "models": models,
        "controls": controls,
        "contrasts": {h: caption for h, caption in panel.contrasts.items() if h in headings[1:]},
    }


@action(2, "matplotlib")
def draw_curves(job: Job, data: Data) -> None:
    rows, lead = math.ceil(len(data["headings"]) / 2), data["headings"][0]
    title, size = f"Learning curves: {data['title']}", (6.3, 0.6 + 2.2 * rows)
    figures = [Figure("curves", title, partial(_draw_curves, data=data, rows=rows), _CAPTION, size)]
    for heading, caption in data["contrasts"].items():
        draw = partial(_draw_contrast, data=data, headings=(heading, lead))
        caption += " Each line joins a model's stages, and a ring marks its best."
        figures.append(
            Figure("contrast", f"{lead} against {heading}: {data['title']}", draw, caption)
        )
        figures[-1].name += f"-{len(figures) - 1}" * (len(figures) > 2)
    job.facts.update(Findings(figures=figures).save(job.folder / SHOWN))


def _draw_curves(figure: Any, data: Data, rows: int) -> None:
    from matplotlib.ticker import EngFormatter, NullFormatter

    legend: Data = {}
    for number, heading in enumerate(data["headings"], 1):
        axes = figure.add_subplot(rows, min(2, len(data["headings"])), number, ylabel=heading)
        curves = []
        for index, (name, points) in enumerate(data["models"]):
            if len(points) == 1 and not points[0]["words"] and heading in points[0]["values"]:
                level = points[0]["values"][heading][0]  # a model as it is has no curve
                legend[name] = axes.axhline(level, color=_colour(index), linestyle="-.")
            elif any(heading in point["values"] for point in points):
                curves.append((index, name, points))
        # Children, say, have stages but no count of words seen, so they get an axis of their own.
        untimed = [points for *_, points in curves if not all(p["words"] for p in points)]
        by_stage = axes.twiny() if 0 < len(untimed) < len(curves) else axes
        for index, name, points in curves:
            places = range(len(points)) if points in untimed else [p["words"] for p in points]
            shown = [(x, p) for x, p in zip(places, points, strict=True) if heading in p["values"]]
            marks = [(x, *p["values"][heading], p["best"]) for x, p in shown]
            own = by_stage if points in untimed else axes
            legend |= _plot(own, index, name + " (top axis)" * (own is not axes), marks)
        if untimed:
            longest = max(untimed, key=len)
            named = len(untimed) == 1
            ticks = [p["name"][:12] if named else str(n) for n, p in enumerate(longest, 1)]
            by_stage.set_xticks(range(len(ticks)), ticks, fontsize=6.5, rotation=30 * named)
            by_stage.set_xlim(-0.4, len(ticks) - 0.6)
            axes.set_xlabel("stage")
        if len(untimed) < len(curves):
            axes.set(xscale="log", xlabel="words seen")
            axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())
        legend |= _draw_controls(axes, data["controls"], heading)
    _add_legend(figure, legend)


def _draw_controls(axes: Any, controls: Data, heading: str) -> Data:
    levels = {
        name: p["values"][heading][0] for name, p in controls.items() if heading in p["values"]
    }
    axes.use_sticky_edges = False
    axes.set_ymargin(0.08)
    for low, high, colour in (
        ("shuffled", "held-out", "#999999"),
        ("held-out", "parrot", "#2a9d5c"),
    ):
        if low in levels and high in levels:
            axes.axhspan(levels[low], levels[high], color=colour, alpha=0.12, linewidth=0)
    return {
        name: axes.axhline(
            level, color=_CONTROL_STYLES[name][0], linestyle=_CONTROL_STYLES[name][1], linewidth=1
        )
        for name, level in levels.items()
    }


def _draw_contrast(figure: Any, data: Data, headings: tuple[str, str]) -> None:
    def place(point: Data) -> list[float]:
        return [point["values"][heading][0] for heading in headings if heading in point["values"]]

    axes = figure.add_subplot(xlabel=headings[0], ylabel=headings[1])
    legend: Data = {}
    for index, (name, points) in enumerate(data["models"]):
        marks = [(*place(p), 0, p["best"]) for p in points if len(place(p)) == 2]
        legend |= _plot(axes, index, name, marks)
    for name, point in data["controls"].items():
        if len(place(point)) == 2:
            colour, _, marker = _CONTROL_STYLES[name]
            legend[name] = axes.scatter(*place(point), s=70, color=colour, marker=marker, zorder=3)
    _add_legend(figure, legend)


def _colour(model: int) -> str:
    return f"C{(0, 1, 3, 4, 5, 6)[model % 6]}"  # C2 is as green as held-out


def _plot(axes: Any, index: int, name: str, marks: list[Any]) -> Data:
    """One model's line, from marks of x, y, margin and whether it is the best stage."""
    if not marks:
        return {}
    x, y, margins, _ = zip(*marks, strict=True)
    colour, bars = _colour(index), margins if any(margins) else None
    line = axes.errorbar(x, y, bars, color=colour, marker="os^Dv"[index % 5], elinewidth=0.8)
    for best in (mark for mark in marks if mark[3]):
        axes.scatter(*best[:2], s=90, facecolors="none", edgecolors=colour)
    return {name: line}


def _add_legend(figure: Any, legend: Data) -> None:
    names = sorted(legend, key=CONTROLS.__contains__)
    widths = [len(name) + 7 for name in names] or [1]
    columns = len(widths) if sum(widths) <= 96 else max(1, min(6, 90 // max(widths)))
    figure.legend(
        [legend[name] for name in names], names, loc="outside upper center", ncols=columns
    )
