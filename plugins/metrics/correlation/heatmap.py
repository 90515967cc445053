"""A square of correlations."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from harness import Figure, Undefined

from .agreement import Number


def heat_map(
    name: str, title: str, caption: str, labels: list[str], rho: Mapping[tuple[int, int], Number]
) -> Figure:
    values = np.full((len(labels), len(labels)), np.nan)
    for (a, b), value in rho.items():
        values[a, b] = values[b, a] = np.nan if isinstance(value, Undefined) else value
    side = min(6.3, 2.6 + 0.28 * len(labels))
    draw = partial(_draw, labels=labels, values=values)
    return Figure(name, title, draw, f"{caption} A blank cell has no value.", (6.3, side * 0.85))


def _draw(figure: Any, labels: list[str], values: Any) -> None:
    axes, places = figure.add_subplot(), range(len(labels))
    low = min(0, np.nanmin(values, initial=0))
    mesh = axes.pcolormesh(
        values, vmin=low, vmax=1, cmap="viridis", edgecolors="white", linewidth=0.5
    )
    short = [label if len(label) <= 32 else f"{label[:15]}…{label[-16:]}" for label in labels]
    axes.set_xticks(
        [i + 0.5 for i in places], short, rotation=40, ha="right", rotation_mode="anchor"
    )
    axes.set_yticks([i + 0.5 for i in places], short)
    axes.set(aspect="equal", ylim=(len(labels), 0))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=min(8, 170 / len(labels)))
    for row, column in np.argwhere(np.isfinite(values)) if len(labels) <= 16 else ():
        value = values[row, column]
        style = {"color": "black" if value > 0.6 else "white", "fontsize": min(8, 85 / len(labels))}
        axes.text(column + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", **style)
    figure.colorbar(mesh, label="ρ", shrink=0.8)
