"""The flags that select sentences."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

import harness

if TYPE_CHECKING:
    from ..api import Selection

F = TypeVar("F", bound=Callable[..., Any])

_FILTERS = (
    (("--type", "--force", "forces"), "DEC|IMP|Q", "Only sentences of this type."),
    (("--with", "having"), "TOKEN", "Only those with this, such as PP, O1[+WH] or +WA."),
    (("--without", "lacking"), "TOKEN", "Only those without this."),
    (("--parameter", "values"), "NAME=0|1", "Only the grammars with this value."),
    (("--trigger", "triggers"), "NAME=0|1", "Only unambiguous triggers for this value."),
    (("--not-in", "not_in"), "GRAMMAR", "Only those that this language lacks."),
)


def filter_flags(command: F) -> F:
    command = click.option("--sentence", metavar="SENTENCE", help="Only this sentence.")(command)
    for names, metavar, help in reversed(_FILTERS):
        flag = click.option(*names, metavar=metavar, multiple=True, help=f"{help} May repeat.")
        command = flag(command)
    return command


def selected(grammar: str, **filters: Any) -> "Selection":
    """What a GRAMMAR and `filter_flags` select. It tells the size of a wide or empty selection."""
    from .. import api

    joined = {name: ",".join(filters[name]) for name in ("values", "triggers")}
    selection = api.select(grammar, **(filters | joined))
    if not (count := len(selection.grammars)):
        raise harness.HarnessError(
            f"{grammar} has no grammar with {joined['values']}. Leave out --parameter, or change a "
            "grammar's value as in english,WHM=0."
        )
    if count > 1:
        grammars = f"{len(selection.licensing):,} of the {count:,} grammars"
        click.echo(f"Sentences selected: {len(selection.sentences):,}, in {grammars}.", err=True)
    elif not selection.sentences:
        click.echo("Sentences selected: 0, of this grammar.", err=True)
    return selection
