"""The command that lists plugins."""

import inspect
import textwrap
from pathlib import Path

import click

from ..base.errors import HarnessError
from ..base.options import Tune, did_you_mean
from ..plugin.component import Component
from ..plugin.registry import PLURALS, Registry, load_registry
from .flags import study_flags


@click.command()
@click.argument("name", required=False)
@study_flags("plugin")
def plugins(name: str | None, plugin: tuple[str, ...]) -> None:
    """List the corpora, rearings, models, parsers and metrics, or show one's options."""
    registry = load_registry([Path(file) for file in plugin])
    if name is None:
        _list_all(registry)
        return
    every = [cls for kind in PLURALS for cls in registry.classes(kind)]
    names = [cls.plugin_name for cls in every]
    if name not in names:
        hint = did_you_mean(name, names)
        raise HarnessError(f"There is no plugin {name!r}.{hint} `harness plugins` lists them.")
    for cls in every:
        if cls.plugin_name == name:
            click.secho(f"{name}: a {cls.kind} from {registry.source(cls)}", bold=True)
            click.echo(inspect.cleandoc(cls.__doc__ or "") + "\n")
            _show_options(cls)


def _list_all(registry: Registry) -> None:
    for kind, plural in PLURALS.items():
        click.secho(plural.capitalize(), bold=True)
        for cls in sorted(registry.classes(kind), key=lambda cls: cls.plugin_name):
            _describe(cls.plugin_name, cls.summary())
    click.echo("`harness plugins NAME` shows a plugin's options.")


def _show_options(cls: type[Component]) -> None:
    tuned = cls.marked(Tune)
    for name, field in cls.model_fields.items():
        default = field.get_default(call_default_factory=True)
        facts = []
        if field.is_required():
            facts.append("required")
        elif default not in (None, ()):
            facts.append(f"default: {default}")
        for preset, values in cls.presets.items():
            if name in values:
                facts.append(f"{preset}: {values[name]}")
        if name in tuned:
            facts.append(f"tuned from {tuned[name].low} to {tuned[name].high}")
        description = field.description or ""
        _describe(name, f"{description} [{'; '.join(facts)}]" if facts else description)


def _describe(name: str, text: str) -> None:
    click.echo(
        textwrap.fill(text or "-", 80, initial_indent=f"  {name:20} ", subsequent_indent=" " * 23)
    )
