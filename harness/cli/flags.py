"""Flags that stand for a study's settings, made from their declaration."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

import click

from ..base.options import parts_of
from ..catenae.rules import Rules
from ..study.choices import as_list
from ..study.settings import LEARNER_AXES, Axes, Repeats, Study

F = TypeVar("F", bound=Callable[..., Any])

RULES = tuple(Rules.model_fields)
PATH = click.Path(path_type=Path)
_FIRST = (*Axes.model_fields, "without", "plugin", "preset")
_METAVARS = {
    "corpus": "FILE|NAME",
    "reference": "FILE|NAME",
    "rearing": "NAME[:K=V,…]",
    "without": "REQUEST",
    "model": "NAME[:K=V,…]",
    "parser": "NAME[:K=V,…]",
    "metric": "NAME[:K=V,…]",
    "plugin": "FILE.py",
    "device": "DEVICE",
    "scheduler": "ADDRESS",
    "dropped": "A,B,…",
}

jobs_flag = click.option(
    "--jobs", "-j", type=click.IntRange(1), help="Cores to use.  [default: all]"
)


def study_flags(*names: str, once: Collection[str] = ()) -> Callable[[F], F]:
    """Add a flag for each of these settings, or for all. Those in `once` may not repeat here."""
    rest = [name for name in Study.model_fields if name not in (*_FIRST, *RULES, "slurm")]

    def decorate(command: F) -> F:
        for name in reversed(names or [*_FIRST, *rest, *RULES]):
            repeats = name in Study.marked(Repeats) and name not in once
            command = _flag(name, repeats)(command)
        return command

    return decorate


def _flag(name: str, repeats: bool) -> Callable[[F], F]:
    field, flag = Study.model_fields[name], f"--{name.replace('_', '-')}"
    help, default = field.description or "", field.default
    if field.annotation is bool:
        return click.option(f"{flag}/--no-{name}", default=None, help=help)
    if repeats:
        help += " May repeat."
    if default not in (None, []):
        help += f"  [default: {', '.join(map(str, as_list(default)))}]"
    literals = [part for part in parts_of(field.annotation) if isinstance(part, str)]
    metavar = _METAVARS.get(name) or "|".join(literals) or "N"
    return click.option(flag, help=help, multiple=repeats, metavar=metavar)


def learner_flags(command: F) -> F:
    """Add `--model-seed` and its like, which pick one of a model's trainings."""
    for axis in reversed(LEARNER_AXES):
        help = f"Which training, if the run has several --{axis}."
        command = click.option(f"--model-{axis}", metavar="VALUE", help=help)(command)
    return command


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that the user set."""
    return {name: value for name, value in flags.items() if value not in (None, ())}
