"""Commands about texts and treebanks."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import harness

from ..base.errors import Undefined
from ..base.output import refuse_to_replace, write_output
from .flags import PATH, RULES, given, jobs_flag, study_flags

output_flag = click.option("--output", "-o", type=PATH, help="A file.  [default: standard output]")


@click.command()
@click.argument("source", metavar="CORPUS")
@study_flags("words", "split_seed", "plugin", once=["words"])
@output_flag
def corpus(source: str, output: Path | None, **flags: Any) -> None:
    """Print a corpus's clean sentences, one a line.

    What was read, what was left out and why, and the sizes go to standard error.
    """
    spare_inputs(output, source, flags)
    summary = harness.CorpusSummary()
    sentences = harness.read_corpus(source, summary=summary, **given(flags))
    write_output((f"{each}\n" for each in sentences), output)
    click.echo(summary, err=True)


@click.command()
@click.argument("source", metavar="CORPUS")
@study_flags("parser", "device", "plugin", once=["parser"])
@jobs_flag
@output_flag
def parse(source: str, output: Path | None, **flags: Any) -> None:
    """Parse a corpus to CoNLL-U."""
    spare_inputs(output, source, flags)
    write_output(harness.conllu_blocks(harness.parse(source, **given(flags))), output)


@click.command()
@click.argument("source", metavar="CORPUS")
@click.option("--top", default="10000", show_default=True, metavar="N|all", help="How many.")
@click.option("--kind", type=click.Choice(["all", "lexical", "partial", "abstract"]),
              help="Only forms, some forms, or no forms.")  # fmt: skip
@study_flags("parser", "preset", *RULES, "device", "plugin", once=["parser"])
@jobs_flag
@output_flag
def catenae(source: str, top: str, output: Path | None, **flags: Any) -> None:
    """List a corpus's catenae by mutual information.

    A treebank's own trees are used unless a parser is named.
    """
    if top != "all" and not top.isdecimal():
        raise click.BadParameter("give a number, or all.", param_hint="--top")
    spare_inputs(output, source, flags)
    found = harness.count_catenae(source, top=None if top == "all" else int(top), **given(flags))

    def lines() -> Iterator[str]:
        yield "catena\tfrequency\tmi\n"
        for batch in found.table().to_batches(100_000):
            rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
            yield "".join(f"{catena}\t{frequency}\t{mi}\n" for catena, frequency, mi in rows)

    write_output(lines(), output)


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@study_flags("parser", "metric", "preset", *RULES, "device", "plugin", once=["parser"])
@jobs_flag
def compare(a: str, b: str, as_json: bool, **flags: Any) -> None:
    """Measure one text or treebank against another, with no training.

    Both are read whole. A stands for the input, and B for the sample. The measures move with
    sample size: for equal sizes, draw both with `harness corpus --words N` first.
    """
    from ..report.cells import write_cell

    found = harness.compare(a, b, **given(flags))
    reasons = {name: str(value) for name, value in found.items() if isinstance(value, Undefined)}
    if as_json:
        document: dict[str, Any] = {
            name: None if name in reasons else value for name, value in found.items()
        }
        if reasons:
            document["undefined"] = reasons
        click.echo(json.dumps(document, indent=1))
        return
    width = max(map(len, found))
    for name, value in found.items():
        shown = f"undefined: {value}" if name in reasons else write_cell(value)
        click.echo(f"{name:{width}}  {shown}")


@click.command()
@click.argument("treebanks", metavar="TREEBANK...", nargs=-1, required=True)
@click.option("--output", "-o", type=PATH, required=True, help="Where to write the model.")
@click.option("--test", metavar="TREEBANK", help="Score on this.  [default: a tenth, held out]")
@click.option("--quick", is_flag=True, help="Train a toy in seconds.")
@study_flags("parser", "device", "threads", "plugin", once=["parser"])
def train_parser(treebanks: tuple[str, ...], output: Path, **flags: Any) -> None:
    """Train a parser on CoNLL-U treebanks, and report UPOS and LAS."""
    scores = harness.train_parser(treebanks, output, **given(flags))
    listed = "  ".join(f"{name.upper()} {scores[name]:.1f}" for name in ("upos", "uas", "las"))
    click.echo(f"{listed}  (from raw text, on {scores['words']:,} held-out words)")
    click.echo(f"Use it as --parser {scores['parser']}:model={output}", err=True)


def spare_inputs(output: Path | None, source: str, flags: dict[str, Any]) -> None:
    """Refuse to write over a file that the command reads."""
    from ..api.corpora import input_files

    if output and output.exists():
        plugins = {name: flags[name] for name in ("plugin", "parser") if flags.get(name)}
        refuse_to_replace(output, input_files(source, **plugins))
