"""`harness view`: a local, read-only site over a run's folder."""

import click

import harness


@harness.hookimpl
def harness_commands() -> list[click.Command]:
    from .command import view

    return [view]
