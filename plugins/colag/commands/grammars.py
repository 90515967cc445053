"""Commands about grammars."""

from pathlib import Path

import click

from harness.helpers.files import write_output

from .output import output_flag, show


@click.command()
@click.argument("grammar", required=False)
def parameters(grammar: str | None) -> None:
    """Explain the 13 parameters, or show a grammar's values."""
    from .. import api

    values = None if grammar is None else api.read_values(grammar)
    rows = []
    for name, title, meanings, _ in api.PARAMETERS:
        if values is None:
            cells = {"0": meanings[0], "1": meanings[1]}
        else:
            cells = {"value": f"{values[name]}: {meanings[values[name]]}" if name in values else ""}
        rows.append({"name": name, "parameter": title, **cells})
    show(
        "The parameters, in the order of an id's bits",
        rows,
        f"Constraints: {'; '.join(api.CONSTRAINTS)}.",
    )


@click.command()
@click.argument("grammar", default="all")
@click.option("--sentence", multiple=True, help="Only those that license this. May repeat.")
@output_flag
def grammars(grammar: str, sentence: tuple[str, ...], output: Path | None) -> None:
    """List grammars, or those that license a sentence.

    Each line has an id and its 13 values, separated by a tab.
    """
    from .. import api

    found = set(api.grammars_with(api.read_values(grammar)))
    for text in sentence:
        found &= {licenser for each in api.find_sentences(text) for licenser in each.grammars}
    click.echo(f"Grammars found: {len(found):,}.", err=True)
    write_output(
        (f"{each}\t{api.write_bits(api.values_of(each))}\n" for each in sorted(found)), output
    )


@click.command()
@click.argument("grammar")
@click.argument("other", required=False)
def relations(grammar: str, other: str | None) -> None:
    """List a language's equivalents, supersets and subsets.

    Each line has the relation, an id, and the values in which that grammar differs. Given two
    grammars, say how their languages are related.
    """
    from .. import api

    own = api.read_grammar(grammar)
    if other is not None:
        click.echo(_compared(own, api.read_grammar(other)))
        return
    found = api.relations(own)
    if not any(found):
        click.echo("No other grammar's language equals, contains or lies within it.", err=True)
    for relation, related in zip(("equivalent", "superset", "subset"), found, strict=True):
        for each in related:
            changed = api.differences(api.values_of(each), api.values_of(own))
            click.echo(f"{relation}\t{each}\t{api.write_values(changed)}")


@click.command()
@click.argument("grammar")
@output_flag
def rules(grammar: str, output: Path | None) -> None:
    """Print a language's context-free rules.

    They generate exactly its trees. A label that begins with CP is a start symbol, a terminal is in
    quotes, and one with [+NULL] is silent. C and I carry their word as a feature, HEAD.
    """
    from .. import api

    derivations = api.select(api.read_grammar(grammar)).derivations
    found = api.context_free_rules(each.tree for each in derivations)
    write_output((f"{left} -> {' '.join(right)}\n" for left, right in found), output)


def _compared(first: int, second: int) -> str:
    from .. import api

    found = api.compare(first, second)
    only_first, only_second = len(found.only_first), len(found.only_second)
    relation = {
        (False, False): "is weakly equivalent to",
        (False, True): "is a proper subset of",
        (True, False): "is a proper superset of",
        (True, True): "is neither a subset nor a superset of",
    }[only_first > 0, only_second > 0]
    return (
        f"{api.grammar_name(first)} {relation} {api.grammar_name(second)}.\nSentences in both: "
        f"{found.in_both:,}. Only in {first}: {only_first:,}. "
        f"Only in {second}: {only_second:,}."
    )
