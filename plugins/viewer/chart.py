"""Where a chart of rates puts its lines. `templates/chart.html` draws it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from matplotlib.ticker import EngFormatter, MaxNLocator

import harness

from .settings import CONTROLS, INPUT, Entry, by_learner

WIDTH, HEIGHT = 440, 270
LEFT, RIGHT, TOP, BOTTOM = 52, 428, 26, 224
_INSET = 16
_COLOURS = 7
_NUDGE = 4  # between curves, whose points would otherwise hide each other
_WORDS_SEEN, _AGE, _STAGE = "Words seen", "Age in months", "Stage"


class Tick(NamedTuple):
    at: float
    label: str


@dataclass(frozen=True)
class Point:
    entry: Entry
    rate: harness.Mean
    x: float
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class Curve:
    title: str
    style: str
    """Its classes in the style sheet."""
    points: list[Point]


@dataclass
class Chart:
    axis: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    levels: list[Curve]
    """The controls and references, each a single point that is drawn across the chart."""
    curves: list[Curve] = field(default_factory=list)


def charts_of(rates: dict[Entry, harness.Mean]) -> list[Chart]:
    """One for each kind of axis, since nothing aligns a child's age with the words seen."""
    rates = {entry: rate for entry, rate in rates.items() if entry.sample.at.model != INPUT}
    highest = max((rate.high or rate for rate in rates.values()), default=1)
    steps = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, highest)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / float(steps[-1]), 1)

    def point(entry: Entry, x: float) -> Point:
        rate = rates[entry]
        return Point(entry, rate, x, y(rate), y(rate.low or 0), y(rate.high or 0))

    y_ticks = [Tick(y(step), f"{step:g}") for step in steps]
    others = [entry for entry in rates if not entry.sample.stage]
    levels = [Curve(each.owner, _level_style(each), [point(each, LEFT)]) for each in others]
    learners = by_learner(rates)
    charts = []
    for axis in (_WORDS_SEEN, _STAGE, _AGE):
        own = {name: stages for name, stages in learners.items() if _axis_of(stages) == axis}
        if not own:
            continue
        values = {entry: _value(entry, axis) for stages in own.values() for entry in stages}
        x, x_ticks = _scale(min(values.values()), max(values.values()), axis)
        chart = Chart(axis, x_ticks, y_ticks, levels)
        for place, (name, stages) in enumerate(own.items()):
            nudge = (place - (len(own) - 1) / 2) * min(_NUDGE, _INSET / len(own))
            points = [point(entry, round(x(values[entry]) + nudge, 1)) for entry in stages]
            style = _curve_style(list(learners).index(name), stages[0])
            chart.curves.append(Curve(name, style, points))
        charts.append(chart)
    return charts


def _curve_style(number: int, stage: Entry) -> str:
    style = f"colour-{number % _COLOURS}"
    if stage.sample.at.rearing:
        style += " reared"
    if number // _COLOURS % 2:  # the colours have run out
        style += " hollow"
    return style


def _level_style(entry: Entry) -> str:
    return entry.owner if entry.owner in CONTROLS else "reference"


def _axis_of(entries: list[Entry]) -> str:
    stages = [entry.sample.stage for entry in entries if entry.sample.stage]
    if all(stage.age_months is not None for stage in stages):
        return _AGE
    return _WORDS_SEEN if all(stage.words_seen for stage in stages) else _STAGE


def _value(entry: Entry, axis: str) -> float:
    stage = entry.sample.stage
    assert stage
    if axis == _WORDS_SEEN:
        return math.log10(stage.words_seen or 1)
    if axis == _AGE:
        return stage.age_months or 0
    return stage.number


def _scale(least: float, most: float, axis: str) -> tuple[Callable[[float], float], list[Tick]]:
    """From a value to its place, and the ticks."""
    if most - least < 0.5:  # a lone stage stands in the middle
        least, most = least - 0.5, most + 0.5

    def x(value: float) -> float:
        share = (value - least) / (most - least)
        return round(LEFT + _INSET + share * (RIGHT - LEFT - 2 * _INSET), 1)

    if axis == _WORDS_SEEN:
        multiples = _multiples(most - least)
        words = [each * 10**power for power in range(math.ceil(most) + 1) for each in multiples]
        labels = {math.log10(each): _in_short(each) for each in words}
    else:
        steps = MaxNLocator(7, integer=True, min_n_ticks=1).tick_values(least, most)
        labels = {float(step): f"{step:g}" for step in steps}
    return x, [Tick(x(value), label) for value, label in labels.items() if least <= value <= most]


def _multiples(decades: float) -> tuple[int, ...]:
    """Those of each power of ten that get a tick. A longer axis has room for fewer."""
    if decades > 3:
        return (1,)
    return (1, 3) if decades > 1.5 else (1, 2, 5)


def _in_short(words: int) -> str:
    """Such as `30k` and `1M`."""
    return str(EngFormatter(sep="")(words))
