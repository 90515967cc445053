"""Picking one learner or sample of a run by its coordinates."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from ..base.labels import short
from ..plugin.model import Stage, leading_stage
from ..study.coordinates import AXES, Coordinates


def choose_one(
    places: Iterable[Coordinates],
    wanted: dict[str, Any],
    folder: Path,
    noun: str,
    spell: Callable[[str], str],
) -> Coordinates:
    """The one place that has the wanted values. `spell` says how the user names an axis."""
    every = list(dict.fromkeys(places))
    matching: list[Coordinates] = []
    # A plugin may be named as the report shows it, or without its options.
    for name in (str, _without_folders, _without_options):
        matching = matching or [at for at in every if _matches(at, wanted, name)]
    if len(matching) == 1:
        return matching[0]
    choices = []
    for axis in AXES:
        values = dict.fromkeys(getattr(at, axis) for at in matching or every)
        listed = [str(value) for value in values if value is not None]
        if listed and (len(values) > 1 if matching else axis in wanted):
            choices.append(spell(axis) + " or ".join(listed))
    trouble = f"several {noun}s" if matching else f"no such {noun}"
    remedy = f"Choose with {'; '.join(choices)}" if choices else "See its results.csv"
    raise HarnessError(f"{folder} holds {trouble}. {remedy}.")


def choose_stage(stages: list[Stage], number: Any, folder: Path) -> Stage:
    """By default the best or, of children's ages, the oldest."""
    if number is None:
        return leading_stage(stages)
    for stage in stages:
        if str(stage.number) == str(number):
            return stage
    raise HarnessError(f"{folder} has no stage {number}. Choose from 1 to {len(stages)}.")


def _matches(at: Coordinates, wanted: dict[str, Any], name: Callable[[Any], str]) -> bool:
    axes = wanted.keys() - at.shared_axes
    return all(name(getattr(at, axis)) == str(wanted[axis]) for axis in axes)


def _without_folders(label: Any) -> str:
    return short(str(label))


def _without_options(label: Any) -> str:
    return str(label).partition(":")[0]
