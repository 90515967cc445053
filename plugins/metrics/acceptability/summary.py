"""Accuracy by paradigm and stage, for the report."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import harness

from .accuracy import measure_name
from .selection import Paradigm

_MEAN = "mean of paradigms"
_CAPTION = (
    "The share of pairs in which the grammatical sentence is the more probable. A tie counts one "
    "half, and chance is 0.5. * marks the best stage."
)
_MARGIN = "The margin is the mean difference of the two natural log probabilities at that stage."


def summarise(
    series: harness.Series, paradigms: Mapping[str, Paradigm], pairs: str
) -> harness.Findings:
    """`pairs` is what to call them."""
    stages = [stage for stage in series.stages if "accuracy" in stage.numbers]
    if not stages:
        return harness.Findings()
    tested = [name for name in paradigms if measure_name(name) in stages[0].numbers]
    names = [f"{stage.name}*" if stage.best else stage.name for stage in stages]

    def by_stage(measure: str) -> dict[str, Any]:
        none = harness.Undefined("no pair of a paradigm is within the input's vocabulary")
        values = (stage.numbers.get(measure, none) for stage in stages)
        return {f"stage {name}": value for name, value in zip(names, values, strict=True)}

    margins = series.best.numbers
    rows = [
        {
            "paradigm": name,
            "pairs": paradigm.scored,
            "in vocabulary": paradigm.in_vocabulary / paradigm.given,
            **by_stage(measure_name(name)),
            "margin*": margins.get(measure_name(name, "margin")),
        }
        for name, paradigm in paradigms.items()
    ]
    rows.append({"paradigm": _MEAN, **by_stage("accuracy"), "margin*": margins.get("margin")})
    measures = {name: measure_name(name) for name in tested} | {_MEAN: "accuracy"}
    grid = {label: list(by_stage(measure).values()) for label, measure in measures.items()}
    title = f"Accuracy on {pairs}"
    draw, size = partial(_draw, grid=grid, stages=names), (6.3, max(2, 0.8 + 0.17 * len(grid)))
    caption = f"{_CAPTION} {_MARGIN}"
    return harness.Findings(
        tables=[harness.Table("acceptability", title, rows, caption, quotes_text=False)],
        figures=[harness.Figure("acceptability", title, draw, _CAPTION, size)],
        statements=_statements(series.best.numbers, tested, pairs),
    )


def _statements(best: Mapping[str, float], paradigms: list[str], pairs: str) -> list[str]:
    if "accuracy" not in best:
        return []
    statement = f"At the best stage, accuracy on {pairs} is {best['accuracy']:.1%}"
    (low, worst), *others = sorted((best[measure_name(name)], name) for name in paradigms)
    if others and others[-1][0] > low:
        statement += f", from {low:.1%} ({worst}) to {others[-1][0]:.1%} ({others[-1][1]})"
    return [f"{statement}; chance is 50%."]


def _draw(figure: Any, grid: dict[str, list[float]], stages: list[str]) -> None:
    axes = figure.add_subplot()
    cells = axes.pcolormesh(list(grid.values()), cmap="RdBu", vmin=0, vmax=1)
    if len(stages) <= 10:  # more leave no room for numbers
        for row, values in enumerate(grid.values()):
            for column, value in enumerate(values):
                colour = "white" if abs(value - 0.5) > 0.3 else "black"
                style = {"ha": "center", "va": "center", "fontsize": 7, "color": colour}
                axes.text(column + 0.5, row + 0.5, f"{value:.2f}", **style)
    axes.axhline(len(grid) - 1, color="white", linewidth=2)
    axes.set_xticks([column + 0.5 for column in range(len(stages))], stages)
    axes.set_yticks([row + 0.5 for row in range(len(grid))], list(grid), fontsize=7)
    axes.set(xlabel="stage", ylim=(len(grid), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(cells, label="accuracy", shrink=min(1, 15 / len(grid)))
