"""Each panel of the curves as a figure of its own, for a column of a paper."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from loky import ProcessPoolExecutor, cpu_count

from ..base.labels import plain_name
from ..engine.parent import follow_parent
from ..plugin.drawing import render
from ..plugin.findings import Figure
from ..study.coordinates import Coordinates
from .curves import size_figure, stage_figure
from .document import Document
from .lines import Measure
from .overview import showing
from .panels import Panel
from .plotted import Plot, size_plot, stage_plot
from .sections import Picture

_COLUMN, _PAGE = 3.3, 6.3  # inches
_LONGEST_NAME_IN_A_COLUMN = 34
_AXES_HEIGHT, _LEGEND_LINE = 2.3, 0.17
_FIGURES_WORTH_A_PROCESS = 6


def single_panels(
    document: Document, drawn: Sequence[Measure], formats: Collection[str], scratch: Path
) -> list[Picture]:
    """Those of `drawn`, or else of every measure. Their files are written to `scratch`."""
    pictures: dict[str, Picture] = {}
    drawings = []
    for at, panel, plot, make in _plots(document):
        for measure in dict.fromkeys(drawn or panel.headings):
            alone = showing(plot, panel, [measure])
            if not alone.headings:
                continue
            figure = make(alone)
            name = document.names.file_name(f"{figure.name}-{plain_name(measure[1])}", at)
            name = plain_name(name, 120)
            if name in pictures:  # as when one metric is run with two sets of options
                name += f"_{len(pictures)}"
            drawings.append(partial(render, figure.draw, _size(alone), scratch / name, formats))
            title = f"{figure.title}, {alone.headings[0]}"
            pictures[name] = Picture(name, title, figure.caption, scratch / name)
    _draw_all(drawings)
    return list(pictures.values())


def _draw_all(drawings: Sequence[Callable[[], None]]) -> None:
    """On several cores, if there are enough to pay for starting the processes."""
    workers = min(cpu_count(), len(drawings) // _FIGURES_WORTH_A_PROCESS)
    if workers < 2:
        for draw in drawings:
            draw()
        return
    with ProcessPoolExecutor(workers, initializer=follow_parent, initargs=(os.getpid(),)) as pool:
        for drawn in [pool.submit(draw) for draw in drawings]:
            drawn.result()


def _plots(document: Document) -> Iterator[tuple[Coordinates, Panel, Plot, Callable[..., Figure]]]:
    for panel in document.panels:
        yield panel.at, panel, stage_plot(panel), stage_figure
    for at, group in document.by_size.items():
        yield at, group[-1], size_plot(group), size_figure


def _size(plot: Plot) -> tuple[float, float]:
    """With room for the legend, which has a line for each model at worst."""
    fits = all(len(curve.name) <= _LONGEST_NAME_IN_A_COLUMN for curve in plot.models)
    return _COLUMN if fits else _PAGE, _AXES_HEIGHT + _LEGEND_LINE * (len(plot.models) + 1)
