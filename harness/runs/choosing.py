"""Picking the learners or samples of a run by their coordinates."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from ..base.labels import short
from ..base.options import did_you_mean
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
    matching = _matching(every, wanted)
    if "rearing" not in wanted:  # the ordinary learner has no value by which to name it
        matching = [at for at in matching if not at.rearing] or matching
    if len(matching) == 1:
        return matching[0]
    trouble = f"several {noun}s" if matching else f"no such {noun}"
    raise HarnessError(f"{folder} holds {trouble}. {_remedy(every, matching, wanted, spell)}.")


def choose_all(
    places: Iterable[Coordinates], wanted: dict[str, Any], folder: Path, noun: str
) -> list[Coordinates]:
    """As `choose_one`, where several may have the wanted values."""
    every = list(dict.fromkeys(places))
    if matching := _matching(every, wanted):
        return matching
    remedy = _remedy(every, [], wanted, lambda axis: f"--{axis} ")
    raise HarnessError(f"{folder} holds no such {noun}. {remedy}.")


def matching_labels(labels: list[str], wanted: str) -> list[str]:
    for name in _NAMINGS:
        if matching := [label for label in labels if name(label) == wanted]:
            return matching
    return []


def choose_stage(stages: list[Stage], number: Any, folder: Path) -> Stage:
    """By default the best or, of children's ages, the oldest."""
    if number is None:
        return leading_stage(stages)
    for stage in stages:
        if str(stage.number) == str(number):
            return stage
    raise HarnessError(f"{folder} has no stage {number}. Choose from 1 to {len(stages)}.")


def given_coordinates(coordinates: dict[str, Any]) -> dict[str, Any]:
    """Without those that are blank, as a row of `results.csv` may have them."""
    for axis in coordinates:
        if axis not in AXES:
            hint = did_you_mean(axis, list(AXES))
            raise HarnessError(f"A sample has no {axis!r}.{hint} Choose from {', '.join(AXES)}.")
    blank = ("", "None", "nan", "<NA>")
    given = {axis: value for axis, value in coordinates.items() if str(value) not in blank}
    # pandas reads a column of whole numbers with blanks as floats.
    return {axis: int(v) if isinstance(v, float) else v for axis, v in given.items()}


def wanted_coordinates(coordinates: dict[str, Any]) -> dict[str, Any]:
    """For `choose_all`, to which a blank rearing is not any, but that of the ordinary learners."""
    ordinary = {"rearing": None} if "rearing" in coordinates else {}
    return ordinary | given_coordinates(coordinates)


def _matching(every: list[Coordinates], wanted: dict[str, Any]) -> list[Coordinates]:
    for name in _NAMINGS:
        if matching := [at for at in every if _matches(at, wanted, name)]:
            return matching
    return []


def _remedy(
    every: list[Coordinates],
    matching: list[Coordinates],
    wanted: dict[str, Any],
    spell: Callable[[str], str],
) -> str:
    choices = []
    for axis in AXES:
        values = dict.fromkeys(getattr(at, axis) for at in matching or every)
        listed = [str(value) for value in values if value is not None]
        # Of several matches, say what tells them apart. With none, say what there is instead.
        is_at_issue = len(values) > 1 if matching else axis in wanted
        if listed and is_at_issue:
            choices.append(spell(axis) + " or ".join(listed))
    return f"Choose with {'; '.join(choices)}" if choices else "See its results.csv"


def _matches(at: Coordinates, wanted: dict[str, Any], name: Callable[[Any], str]) -> bool:
    axes = wanted.keys() - at.shared_axes
    return all(name(getattr(at, axis)) == str(wanted[axis]) for axis in axes)


def _without_folders(label: Any) -> str:
    return short(str(label))


def _without_options(label: Any) -> str:
    return str(label).partition(":")[0]


# A plugin may be named in full, as the report shows it, or without its options.
_NAMINGS: tuple[Callable[[Any], str], ...] = (str, _without_folders, _without_options)
