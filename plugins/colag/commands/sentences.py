"""Commands about sentences and their trees."""

from pathlib import Path
from typing import Any

import click

import harness
from harness.helpers.files import write_output

from ..tree_formats import TREE_FILES, TREE_FORMATS, TreeFormat
from .filters import filter_flags, selected
from .output import output_flag

*_SUFFIXES, _LAST_SUFFIX = (f".{suffix}" for suffix in TREE_FILES)
_MOST_PICTURES = 200


@click.command()
@click.argument("grammar")
@filter_flags
@output_flag
def sentences(grammar: str, output: Path | None, **filters: Any) -> None:
    """Print a language's sentences.

    Each line has the force and the pattern of one distinct sentence, separated by a tab.
    """
    found = selected(grammar, **filters).sentences
    write_output((f"{each.force}\t{each.pattern}\n" for each in found), output)


@click.command()
@click.argument("sentence", nargs=-1, required=True)
def triggers(sentence: tuple[str, ...]) -> None:
    """Show the values that a sentence unambiguously triggers.

    Every grammar that licenses the sentence has those values. Of the other parameters, one is
    irrelevant if changing it alone never loses the sentence, and otherwise ambiguous.
    """
    from .. import api
    from ..domain import not_in_domain

    text = " ".join(sentence)
    found = api.find_sentences(text)
    if not found:
        raise not_in_domain(text)
    for each in found:
        lines = {
            "sentence": f"{each} (id {each.id})",
            "grammars": len(each.grammars),
            "derivations": len(each.derivations),
            "triggers": api.write_values(each.triggers),
            "ambiguous": ",".join(each.ambiguous),
            "irrelevant": ",".join(each.irrelevant),
        }
        click.echo("\n".join(f"{name:12}{value or 'none'}" for name, value in lines.items()) + "\n")


@click.command()
@click.argument("grammar")
@click.argument("text", metavar="[SENTENCE]", required=False)
@filter_flags
@click.option(
    "--format",
    type=click.Choice(list(TREE_FORMATS)),
    help="By default text, or what the file's suffix says: "
    f"{', '.join(_SUFFIXES)} or {_LAST_SUFFIX}.",
)
@output_flag
def trees(
    grammar: str, text: str | None, format: str | None, output: Path | None, **filters: Any
) -> None:
    """Draw derivations: as text, SVG, PDF or LaTeX qtree.

    For example: harness colag trees english 'Q Aux S Verb' -o tree.pdf
    """
    chosen = _tree_format(format, output)
    if chosen.name == "pdf" and not output:
        raise harness.HarnessError("A PDF needs a file. Give -o trees.pdf.")
    if text is not None:
        filters["sentence"] = text
    found = selected(grammar, **filters).derivations
    if not found:
        raise harness.HarnessError(
            f"{grammar} has no such sentence. See `harness colag sentences {grammar}`."
        )
    if chosen.is_picture and len(found) > _MOST_PICTURES:
        raise harness.HarnessError(
            f"That is {len(found):,} trees, and a picture takes {_MOST_PICTURES} at most. "
            "Name a sentence, or add filters."
        )
    write_output([chosen.draw(found)], output)


@click.command()
@click.argument("grammar", default="all")
@filter_flags
@click.option(
    "--rows",
    type=click.Choice(["full", "languages", "derivations", "sentences"]),
    default="full",
    show_default=True,
    help="A row for each grammar and tree, each grammar and sentence, each tree, or each sentence.",
)
@output_flag
def export(grammar: str, rows: str, output: Path | None, **filters: Any) -> None:
    """Write a selection, or everything, as tab-delimited text.

    The whole domain in full is 2.5 million rows and 0.9 GB. A name that ends in .gz compresses it.
    """
    from .. import api

    write_output(api.export(selected(grammar, **filters), rows), output)


def _tree_format(name: str | None, output: Path | None) -> TreeFormat:
    if name:
        return TREE_FORMATS[name]
    suffix = output.suffix[1:].lower() if output else ""
    return TREE_FILES.get(suffix, TREE_FORMATS["text"])
