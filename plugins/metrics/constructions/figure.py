"""One learner's clean rates over time, with a panel for each construction."""

import math
from functools import partial
from typing import Any

import harness
from harness.helpers.figures import control_style

from .emergence import Course, Emergence, Outcome, Unit

_COLUMNS = 4
_MOST_PANELS = 32
_AXES = {Unit.MONTHS: "age in months", Unit.WORDS: "words seen", Unit.STAGE: "stage"}


def curves(course: Course) -> harness.Figure:
    found = course.emergences()
    shown = dict(list(found.items())[:_MOST_PANELS])
    rows = math.ceil(len(shown) / _COLUMNS)
    caption = (
        "Clean sentences with a match per 1,000 words, with the 95% interval, in order of "
        "emergence. Each panel has its own scale, from 0. A grey curve has no place in the order."
    )
    if len(shown) < len(found):
        caption += f" The first {len(shown)} of {len(found)} are drawn."
    size = (6.3, 2.6 if rows == 1 else 0.8 + 1.05 * rows)
    draw = partial(_draw, course=course, found=shown, rows=rows)
    return harness.Figure("construction-curves", "Constructions over time", draw, caption, size)


def _draw(figure: Any, course: Course, found: dict[str, Emergence], rows: int) -> None:
    from matplotlib.ticker import MaxNLocator

    columns = min(_COLUMNS, len(found))
    marks: dict[str, Any] = {}
    for place, (name, emergence) in enumerate(found.items()):
        axes = figure.add_subplot(rows, columns, place + 1)
        _draw_panel(axes, course, name, emergence)
        axes.yaxis.set_major_locator(MaxNLocator(2 if rows > 1 else 4))
        is_lowest = place + columns >= len(found)
        axes.tick_params(labelsize=7, length=2, pad=1, labelbottom=is_lowest)
        _mark_time(axes, course)
        marks |= {line.get_label(): line for line in axes.lines if line.get_label()[0] != "_"}
    figure.legend(marks.values(), marks.keys(), loc="outside upper center", ncols=len(marks))
    figure.supxlabel(_AXES[course.unit], fontsize=8.5)
    figure.supylabel("clean rate per 1,000 words", fontsize=8.5)


def _mark_time(axes: Any, course: Course) -> None:
    from matplotlib.ticker import EngFormatter, MaxNLocator

    if course.unit is Unit.WORDS:
        ends, write = (course.times[0], course.times[-1]), EngFormatter(sep="")
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.set_xticks(ends, [write(float(f"{end:.2g}")) for end in ends])
    else:
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))


def _draw_panel(axes: Any, course: Course, name: str, emergence: Emergence) -> None:
    rates = [stage.clean_rate(name) for stage in course.stages]
    lows, highs = [rate.low for rate in rates], [rate.high or 0 for rate in rates]
    held_out, floor = course.held_out.clean_rate(name), course.shuffled.clean_rate(name)
    colour = "C0" if emergence.is_ordered else "grey"
    axes.fill_between(course.times, lows, highs, color=colour, alpha=0.2, linewidth=0)
    axes.plot(course.times, rates, color=colour, marker="o", markersize=2.5)
    _draw_control(axes, "held-out", held_out, "held-out")
    _draw_control(axes, "shuffled", floor, "shuffled (the floor)")
    if emergence.outcome is Outcome.DATED:
        style = {"color": "black", "marker": "D", "linestyle": "none"}
        axes.plot([emergence.time], [rates[-1] / 2], label="emergence", **style)
    axes.set_ylim(0, 1.1 * max(held_out, floor, *highs))
    # With no `y`, each drawing would measure the whole panel to place its title.
    axes.set_title(name if len(name) <= 28 else f"{name[:27]}…", fontsize=7, pad=2, y=1)


def _draw_control(axes: Any, name: str, rate: float, label: str) -> None:
    style = control_style(name)
    axes.axhline(rate, color=style["color"], linestyle=style["linestyle"], linewidth=1, label=label)
