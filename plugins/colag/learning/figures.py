"""Plots of a simulation."""

from typing import Any

import numpy as np

import harness

from ..generator.grammar_sets import Array
from .outcomes import Outcome, shown_outcomes

_POINTS = 400
_DASHES = ("-", "--", ":")
_COLOURS = 7  # in the cycle of a figure's style


def outcome_figure(summary: list[dict[str, Any]]) -> harness.Figure:
    def draw(figure: Any) -> None:
        axes, left = figure.subplots(), np.zeros(len(summary))
        names = [row["learner"] for row in summary]
        for outcome in shown_outcomes(summary):
            shares = np.array([100 * row[outcome.column] for row in summary])
            axes.barh(names, shares, left=left, color=f"C{outcome - 1}", label=outcome.label)
            left += shares
        axes.set(xlabel="trials (%)", xlim=(0, 100))
        axes.invert_yaxis()
        figure.legend(loc="outside upper center", ncols=len(Outcome))

    return harness.Figure("outcomes", "How trials ended", draw, size=(6.3, 1 + len(summary) / 4))


def cost_figure(costs: dict[str, Array]) -> harness.Figure:
    """From each learner's sorted costs."""

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        longest = max([10, *(int(own[-1]) for own in costs.values() if len(own))])
        grid = np.unique(np.geomspace(1, longest * 1.2, _POINTS).astype(int))
        for number, (name, own) in enumerate(costs.items()):
            if len(own):
                shares = 100 * np.searchsorted(own, grid, "right") / len(own)
                dashes = _DASHES[number // _COLOURS % len(_DASHES)]
                axes.step(grid, shares, dashes, where="post", label=name)
            else:
                axes.plot([], [], " ", label=f"{name} (none converged)")
        axes.set(xscale="log", xlim=(1, grid[-1]), ylim=(0, 101), xlabel="sentences consumed")
        axes.xaxis.set_major_formatter("{x:,.0f}")  # the default needs TeX, which is turned off
        axes.xaxis.set_minor_formatter("")
        axes.set_ylabel("converged trials that had ended (%)")
        figure.legend(loc="outside lower center", ncols=3)

    return harness.Figure("costs", "The cost of converged trials", draw, size=(6.3, 4))
