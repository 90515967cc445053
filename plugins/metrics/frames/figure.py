"""`well_formed` against `range`, with each learner's stages as a path."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from harness import Figure, Sample, Series
from harness.helpers.figures import by_number, learner_style
from harness.helpers.text import short

_CONTROL_MARKERS = {"held-out": "*", "shuffled": "X", "parrot": "P"}
_COLUMNS = 2
_LEGEND_CHARACTERS = 100
_MARK_CHARACTERS = 8
_CAPTION = (
    "A path runs from the first stage or age (hollow) to the last (large), once for each seed. A "
    "learner that has the input's grammar ends near held-out. Range grows with the number of new "
    "sentences, so a small sample, or one that mostly copies, lies to the left. A sample with too "
    "few new sentences, such as the parrot's, has no point."
)


def path_figures(study: Sequence[Series]) -> list[Figure]:
    """One figure, with a panel for each corpus and parser. None if no stage has both measures."""
    if not any(_point(stage) for series in study for stage in series.stages):
        return []
    panels: dict[str, list[Series]] = defaultdict(list)
    for series in sorted(study, key=lambda series: by_number(series.model)):
        panels[f"{short(series.corpus)}, {short(series.parser)}"].append(series)
    models = sorted({series.model for series in study}, key=by_number)
    height = 4.0 if len(panels) == 1 else 0.8 + 2.6 * math.ceil(len(panels) / _COLUMNS)
    draw = partial(_draw, panels=panels, models=models)
    title = "New sentences: well-formed against range"
    return [Figure("frames", title, draw, _CAPTION, (6.3, height))]


def _draw(figure: Any, panels: dict[str, list[Series]], models: list[str]) -> None:
    columns = min(len(panels), _COLUMNS)
    legend: dict[str, Any] = {}
    for number, (title, panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(math.ceil(len(panels) / columns), columns, number)
        for series in panel:
            legend[series.model] = _draw_path(axes, series, models.index(series.model))
        for series in panel:
            for name, control in series.controls.items():
                if point := _point(control):
                    marker = _CONTROL_MARKERS.get(name, "o")
                    style = {"color": "black", "markersize": 11 if marker == "*" else 7}
                    [legend[name]] = axes.plot(*point, marker, **style, zorder=1.5)
        axes.set(xlabel="range", ylabel="well-formed")
        axes.margins(0.12, 0.08)
        if len(panels) > 1:
            axes.set_title(title)
    names = [*models, *(name for name in legend if name not in models)]
    labels = [short(name) for name in names]
    across = max(1, _LEGEND_CHARACTERS // (max(map(len, labels)) + _MARK_CHARACTERS))
    figure.legend(
        [legend[name] for name in names], labels, loc="outside lower center", ncols=across
    )


def _draw_path(axes: Any, series: Series, number: int) -> Any:
    """Gives the line, for the legend."""
    style = learner_style(number)
    drawn = [(sample, point) for sample in series.stages if (point := _point(sample))]
    points = [point for _, point in drawn]
    xs, ys = [x for x, _ in points], [y for _, y in points]
    [line] = axes.plot(xs, ys, **style, markersize=3, linewidth=1)
    if len(points) > 1:
        axes.plot(*points[0], **style, markersize=6, markerfacecolor="white")
    if points:
        axes.plot(*points[-1], **style, markersize=7)
    ends = [drawn[0], drawn[-1]] if len(drawn) > 1 else drawn
    for sample, point in ends:
        if sample.stage and sample.stage.age_months is not None:
            text = f"{sample.stage.age_months:.0f} months"
            # Towards the path's middle, since held-out lies just beyond its end.
            side = "left" if sample is drawn[0][0] else "right"
            placing = {"xytext": (0, 7), "textcoords": "offset points", "ha": side}
            axes.annotate(text, point, **placing, color=style["color"], fontsize=7)
    return line


def _point(sample: Sample) -> tuple[float, float] | None:
    numbers = sample.numbers
    if "range" in numbers and "well_formed" in numbers:
        return numbers["range"], numbers["well_formed"]
    return None
