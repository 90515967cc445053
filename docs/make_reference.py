"""Prints reference.md, from the commands' and plugins' own help."""

import inspect

import click
from click.testing import CliRunner

import harness
from harness.cli import harness as root
from harness.helpers.commands import load_registry
from harness.plugin.registry import PLURALS

CALLS = (
    *("run", "dry_run", "Run", "export_report", "babble", "tune", "read_corpus"),
    *("describe_corpus", "parse", "count_catenae", "compare", "train_parser"),
)
PYTHON = """## Python

`settings` are the flags of `harness run`, with `_` for `-`. A corpus, model, parser or metric is
written as on the command line, options included: `"Brown.zip:speakers=Mother"`.
"""


def section(title: str, *arguments: str) -> str:
    shown = CliRunner().invoke(root, arguments, prog_name="harness", terminal_width=100).output
    return f"### {title}\n\n```text\n{shown.strip()}\n```\n"


def call(name: str) -> str:
    function = getattr(harness, name)
    parameters = inspect.signature(function).parameters.values()
    plain = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return f"### {name}\n\n```py\nharness.{name}{plain}\n```\n\n{inspect.getdoc(function)}\n"


def commands(group: click.Group, *path: str) -> list[str]:
    context, sections = click.Context(group), []
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        sections.append(section(" ".join(["harness", *path, name]), *path, name, "--help"))
        if isinstance(command, click.Group):
            sections += commands(command, *path, name)
    return sections


def reference() -> str:
    registry = load_registry()
    names = dict.fromkeys(name for kind in PLURALS for name in registry.names(kind))
    intro = "# Reference\n\nMade by `python docs/make_reference.py > docs/reference.md`.\n"
    plugins = [section(name, "plugins", name) for name in names]
    calls = [call(name) for name in CALLS]
    return "\n".join(
        [intro, "## Commands\n", *commands(root), "## Plugins\n", *plugins, PYTHON, *calls]
    )


if __name__ == "__main__":
    print(reference(), end="")
