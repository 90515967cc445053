"""Commands about plugins and the cache."""

import inspect
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..base.errors import HarnessError
from ..base.options import Tune, did_you_mean
from ..plugin.component import Component
from ..plugin.registry import PLURALS, load_registry
from .flags import study_flags

if TYPE_CHECKING:
    from ..engine.store import Entry


@click.command()
@click.argument("name", required=False)
@study_flags("plugin")
def plugins(name: str | None, plugin: tuple[str, ...]) -> None:
    """List the corpora, rearings, models, parsers and metrics, or show one's options."""
    registry = load_registry([Path(file) for file in plugin])
    every = [cls for kind in PLURALS for cls in registry.classes(kind)]
    names = [cls.plugin_name for cls in every]
    if name is None:
        for kind, plural in PLURALS.items():
            click.secho(plural.capitalize(), bold=True)
            for cls in sorted(registry.classes(kind), key=lambda cls: cls.plugin_name):
                _describe(cls.plugin_name, cls.summary())
        click.echo("`harness plugins NAME` shows a plugin's options.")
    elif name not in names:
        hint = did_you_mean(name, names)
        raise HarnessError(f"There is no plugin {name!r}.{hint} `harness plugins` lists them.")
    for cls in every:
        if cls.plugin_name == name:
            click.secho(f"{name}: a {cls.kind} from {registry.source(cls)}", bold=True)
            click.echo(inspect.cleandoc(cls.__doc__ or "") + "\n")
            _show_options(cls)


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


@click.group(invoke_without_command=True)
@click.pass_context
def cache(ctx: click.Context) -> None:
    """Show the cache's size, or prune it. HARNESS_CACHE moves it.

    Runs' folders do not depend on the cache.
    """
    from ..engine.store import Store

    if ctx.invoked_subcommand is None:
        store, kinds = Store.default(), defaultdict(list)
        for entry in store.entries():
            kinds[entry.kind].append(entry)
        click.echo(store.root)
        for kind, entries in sorted(kinds.items()):
            click.echo(f"  {kind:24}{_amount(entries)}")
        click.echo(f"  {'total':24}{_amount([each for own in kinds.values() for each in own])}")


downloads_flag = click.option("--downloads", is_flag=True, help="Remove downloaded models too.")


@cache.command()
@click.option("--days", type=click.FloatRange(0), default=30, show_default=True, help="Unused for.")
@downloads_flag
def prune(days: float, downloads: bool) -> None:
    """Remove what no run has used lately."""
    from ..engine.store import Store

    click.echo(f"Removed {' '.join(_amount(Store.default().prune(days, downloads)).split())}.")


@cache.command()
@downloads_flag
@click.pass_context
def clear(ctx: click.Context, downloads: bool) -> None:
    """Remove every cached step."""
    ctx.invoke(prune, days=0, downloads=downloads)


def _amount(entries: list["Entry"]) -> str:
    return f"{len(entries):6,} entries, {sum(entry.size for entry in entries) / 1e6:9,.1f} MB"
