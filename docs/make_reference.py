"""Prints reference.md, from the commands' and plugins' own help."""

import inspect
from dataclasses import fields, is_dataclass
from importlib import import_module

import click
from click.testing import CliRunner

import harness
from harness.cli import harness as root
from harness.helpers.commands import load_registry
from harness.plugin.registry import PLURALS

CALLS = (
    *("run", "dry_run", "export_report", "babble", "score", "swapped_pairs", "tune", "read_corpus"),
    *("describe_corpus", "parse", "count_catenae", "compare", "train_parser"),
    *("open_corpus", "read_conllu", "parse_conllu", "conllu_blocks"),
    *("search", "list_constructions"),
)
CLASSES = {
    "Run": (harness.Run, "results rows table items sample samples"),
    "Sample": (
        harness.RunSample,
        "sentences utterances treebank constructicon space neighbours search words_seen best",
    ),
    "Neighbours": (harness.Neighbours, "find of"),
    "Treebank": (harness.Treebank, "texts lengths column split parts take written"),
    "Repertoire": (
        harness.Repertoire,
        "is_new has_known_words has_known_frames is_clean unseen_frames",
    ),
    "Frames": (harness.Frames, "codes"),
    "Wording": (harness.Wording, "distinct"),
    "Sentence": (harness.Sentence, "root"),
    "Token": (harness.Token, ""),
    "Constructicon": (harness.Constructicon, "top bottom look_up examples sentences_holding"),
    "Catenae": (harness.Catenae, "table spellings"),
    "Request": (harness.Request, "read nodes nodes_to_swap search likely_slips"),
    "Matches": (
        harness.Matches,
        "treebank sentences sentence_of words values cluster concordance lines",
    ),
    "Line": (harness.Line, ""),
    "Construction": (harness.Construction, ""),
    "Space": (harness.Space, "vector neighbours"),
    "Paired": (harness.Paired, "among items by difference"),
    "Mean": (harness.Mean, "of of_share of_ratio of_repeated of_means"),
}
HELPERS = ("text", "files", "figures", "compiling", "commands", "serving")
PYTHON = """## Python

`settings` are the flags of `harness run`, with `_` for `-`. A corpus, model, parser or metric is
written as on the command line, options included: `"Brown.zip:speakers=Mother"`.
"""


def section(title: str, *arguments: str) -> str:
    shown = CliRunner().invoke(root, arguments, prog_name="harness", terminal_width=100).output
    return f"### {title}\n\n```text\n{shown.strip()}\n```\n"


def signature(function: object) -> str:
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(plain))


def call(name: str) -> str:
    function = getattr(harness, name)
    code = f"```py\nharness.{name}{signature(function)}\n```"
    return f"### {name}\n\n{code}\n\n{inspect.getdoc(function)}\n"


def members(owner: object, names: list[str]) -> str:
    """A table of a class's or a module's members."""
    rows = ["| Name | What it is |", "|---|---|"]
    for name in names:
        member = getattr(owner, name)
        written = (
            name + signature(member) if inspect.isroutine(member) and callable(member) else name
        )
        holders = [vars(base)[name] for base in getattr(owner, "__mro__", ()) if name in vars(base)]
        about = next(filter(None, (each.__doc__ for each in [member, *holders])), "")
        rows.append(f"| `{written}` | {' '.join(about.split())} |")
    return "\n".join(rows) + "\n"


def class_section(name: str, cls: type, names: str) -> str:
    parts = [f"### {name}\n", f"{inspect.getdoc(cls)}\n"]
    if is_dataclass(cls) and cls is not harness.RunSample:
        parts.append(f"Fields: {', '.join(f'`{each.name}`' for each in fields(cls))}.\n")
    return "\n".join([*parts, members(cls, names.split())] if names else parts)


def helper_section(name: str) -> str:
    module = import_module(f"harness.helpers.{name}")
    return f"### {module.__name__}\n\n{members(module, module.__all__)}"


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
    classes = [class_section(name, *about) for name, about in CLASSES.items()]
    parts = [intro, "## Commands\n", *commands(root), "## Plugins\n", *plugins, PYTHON, *calls]
    parts += ["## Classes\n", *classes, "## Helpers\n", *map(helper_section, HELPERS)]
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
