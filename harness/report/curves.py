"""Learning curves, with the controls as bands."""

import math
from functools import partial
from typing import Any

from ..engine.steps import action
from ..findings import Figure, Findings
from ..interfaces.job import Job
from ..matrix import CONTROLS
from ..pipeline.measuring import SHOWN
from .panels import Line, Measure, Panel

_CONTROL_STYLES = {
    "held-out": ("#2a9d5c", "-"),
    "parrot": ("#777777", "--"),
    "shuffled": ("#b3453b", ":"),
}
_CAPTION = (
    "The lines are the controls. The grey band runs from shuffled, which has the words without "
    "the grammar, to held-out, which is more real text; the green band from there to the parrot, "
    "which copies. A ring marks the best stage. Bars are 95% intervals over seeds."
)


def curve_data(panel: Panel) -> dict[str, Any]:
    """A panel as the plain data that its figure shows, which is also the figure's cache key."""
    lines = [line for stages in panel.stages.values() for line in stages if line.stage]
    by_words = all(line.words_seen for line in lines)

    def point(number: int, line: Line, measure: Measure) -> list[Any] | None:
        value = line[measure]
        if value is None or value.mean is None:
            return None
        return [
            line.words_seen if by_words else number,
            value.mean,
            value.margin or 0,
            line.is_best,
        ]

    plots = []
    for measure, heading in panel.headings.items():
        curves = [
            [
                panel.names("model", model),
                [*filter(None, (point(n, s, measure) for n, s in enumerate(stages, 1)))],
            ]
            for model, stages in panel.stages.items()
        ]
        controls = {name: point(0, panel.references[name], measure) for name in CONTROLS}
        if any(points for _, points in curves):
            levels = {name: found[1] for name, found in controls.items() if found}
            plots.append({"heading": heading, "curves": curves, "controls": levels})
    return {
        "name": panel.file_name("curves"),
        "title": panel.title,
        "by_words": by_words,
        "plots": plots,
    }


@action(1, "matplotlib")
def draw_curves(job: Job, data: dict[str, Any]) -> None:
    rows = math.ceil(len(data["plots"]) / 2)
    title, size = f"Learning curves: {data['title']}", (6.3, 0.6 + 2.3 * rows)
    figure = Figure("curves", title, partial(_draw, data=data, rows=rows), _CAPTION, size)
    job.facts.update(Findings(figures=[figure]).save(job.folder / SHOWN))


def _draw(figure: Any, data: dict[str, Any], rows: int) -> None:
    from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter

    legend = {}
    for number, plot in enumerate(data["plots"], 1):
        axes, levels = (
            figure.add_subplot(rows, min(2, len(data["plots"])), number),
            plot["controls"],
        )
        for index, (name, points) in enumerate(plot["curves"]):
            if points:
                x, y, margin, best = zip(*points, strict=True)
                style = {"color": f"C{index}", "marker": "os^Dv"[index % 5]}
                bars = margin if any(margin) else None
                legend[name] = axes.errorbar(x, y, bars, elinewidth=0.8, **style)
                ringed = [[values[i] for i in range(len(x)) if best[i]] for values in (x, y)]
                axes.scatter(*ringed, s=90, facecolors="none", edgecolors=style["color"])
        for low, high in (("shuffled", "held-out"), ("held-out", "parrot")):
            if low in levels and high in levels:
                colour = "#2a9d5c" if low == "held-out" else "#999999"
                axes.axhspan(levels[low], levels[high], color=colour, alpha=0.12, linewidth=0)
        for name, level in levels.items():
            colour, dashes = _CONTROL_STYLES[name]
            legend[name] = axes.axhline(level, color=colour, linestyle=dashes, linewidth=1)
        if data["by_words"]:
            axes.set_xscale("log")
            axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())
        else:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="words seen" if data["by_words"] else "stage", ylabel=plot["heading"])
    names = sorted(legend, key=CONTROLS.__contains__)
    figure.legend([legend[name] for name in names], names, loc="outside upper center", ncols=4)
