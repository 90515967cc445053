"""Flags that stand for a study's settings, made from their declaration."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ..catenae.rules import Rules
from ..study.settings import Study

F = TypeVar("F", bound=Callable[..., Any])

RULES = tuple(Rules.model_fields)
PATH = click.Path(path_type=Path)
_REPEATED = ("corpus", "model", "parser", "metric", "seed", "plugin")
_METAVARS = {
    **{"corpus": "FILE|NAME", "plugin": "FILE.py", "preset": "paper", "device": "DEVICE"},
    "scheduler": "ADDRESS",
    **dict.fromkeys(("model", "parser", "metric"), "NAME[:K=V,…]"),
    **{"frequency": "sentences|instances", "overlong": "discard|cut", "dropped": "A,B,…"},
}

jobs_flag = click.option(
    "--jobs", "-j", type=click.IntRange(1), help="Cores to use.  [default: all]"
)


def study_flags(*names: str) -> Callable[[F], F]:
    """Add a flag for each of these settings, or for all."""

    def decorate(command: F) -> F:
        in_order = [*(name for name in Study.model_fields if name not in (*RULES, "slurm")), *RULES]
        for name in reversed(names or in_order):
            field, flag = Study.model_fields[name], f"--{name.replace('_', '-')}"
            help, default = field.description or "", field.default
            if field.annotation is bool:
                command = click.option(f"{flag}/--no-{name}", default=None, help=help)(command)
                continue
            help += " May repeat." * (name in _REPEATED and not names)
            if default not in (None, []):
                listed = isinstance(default, list | tuple)
                help += f"  [default: {', '.join(map(str, default)) if listed else default}]"
            shape = {"multiple": name in _REPEATED, "metavar": _METAVARS.get(name, "N")}
            command = click.option(flag, help=help, **shape)(command)  # type: ignore[arg-type]
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that the user set."""
    return {name: value for name, value in flags.items() if value not in (None, ())}
