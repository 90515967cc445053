"""Commands about the cache."""

from collections import defaultdict
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..engine.store import Entry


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

    removed = Store.default().prune(days, downloads)
    click.echo(f"Removed {len(removed):,} entries, {_megabytes(removed):,.1f} MB.")


@cache.command()
@downloads_flag
@click.pass_context
def clear(ctx: click.Context, downloads: bool) -> None:
    """Remove every cached step."""
    ctx.invoke(prune, days=0, downloads=downloads)


def _amount(entries: list["Entry"]) -> str:
    return f"{len(entries):6,} entries, {_megabytes(entries):9,.1f} MB"


def _megabytes(entries: list["Entry"]) -> float:
    return sum(entry.size for entry in entries) / 1e6
