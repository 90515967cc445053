"""The command that searches trees."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import harness

from ..base.opening import format_suffix
from ..base.output import refuse_to_replace, write_output
from ..base.spreadsheets import spreadsheet_lines
from .flags import PATH, given, jobs_flag, study_flags
from .texts import spare_inputs

if TYPE_CHECKING:
    from ..search.outputs import Row

_DELIMITERS = {".tsv": "\t", ".csv": ","}


@click.command()
@click.argument("request", required=False)
@click.argument("source", metavar="[CORPUS]", required=False)
@click.option("--count", is_flag=True, help="Print the number of matches, and of their sentences.")
@click.option("--cluster", metavar="X.form", help="Count the matches by this feature of a node.")
@click.option("--list", "lists", is_flag=True,
              help="List the named constructions, or print the request of one.")  # fmt: skip
@study_flags("parser", "max_length", "dropped", "device", "plugin", once=["parser"])
@jobs_flag
@click.option("--output", "-o", type=PATH,
              help="A .tsv, .csv or .conllu file.  [default: standard output]")  # fmt: skip
def search(
    request: str | None,
    source: str | None,
    count: bool,
    cluster: str | None,
    lists: bool,
    output: Path | None,
    **flags: Any,
) -> None:
    """Find a pattern in a corpus's trees, and print each match in its sentence.

    REQUEST is in Grew's syntax, as in 'pattern { V -[iobj]-> X }', or a catena in brackets, or a
    file that holds either, or a construction's name. A treebank's own trees are used unless a
    parser is named.
    """
    from ..search import outputs

    if lists:
        if source or output or count or cluster:
            raise click.UsageError("--list takes at most a name.")
        _list(request, flags["plugin"])
        return
    if request is None or source is None:
        raise click.UsageError("Give a request and a corpus.")
    suffix = format_suffix(output) if output else ""
    if sum([count, cluster is not None, suffix == ".conllu"]) > 1:
        raise click.UsageError("Give only one of --count, --cluster and -o FILE.conllu.")
    checked = harness.Request.read(request, flags["plugin"])
    refuse_to_replace(output, [checked.file] if checked.file else [])
    spare_inputs(output, source, flags)
    if cluster is not None:  # so that a slip in the key shows before a long parse
        checked.search(harness.parse_conllu("")).cluster(cluster)

    matches = harness.search(checked, source, **given(flags))
    if count:
        _write_table(outputs.count_table(matches), suffix, output)
        return
    if cluster is not None:
        _write_table(outputs.cluster_table(matches, cluster), suffix, output)
    elif suffix == ".conllu":
        write_output(outputs.as_conllu(matches), output)
    else:
        _write_table(outputs.concordance_table(matches, suffix in _DELIMITERS), suffix, output)
    sentences = f"{len(matches.sentences):,} of {len(matches.treebank):,}"
    click.echo(f"Matches: {len(matches):,}. Sentences with one: {sentences}.", err=True)


def _write_table(rows: Iterable["Row"], suffix: str, output: Path | None) -> None:
    if suffix in _DELIMITERS:
        write_output(spreadsheet_lines(rows, _DELIMITERS[suffix]), output)
    else:
        without_header = islice(rows, 1, None)
        write_output(("\t".join(map(str, row)) + "\n" for row in without_header), output)


def _list(name: str | None, plugins: tuple[str, ...]) -> None:
    if name is not None:
        click.echo(harness.Request.read(name, plugins).text)
        return
    known = harness.list_constructions(plugins)
    width = max((len(each.name) for each in known), default=0)
    for each in known:
        click.echo(f"{each.name:{width}}  {each.language or 'any':3}  {each.description}".rstrip())
