"""Commands about studies and their runs."""

from pathlib import Path
from typing import Any

import click

import harness

from .flags import PATH, given, jobs_flag, learner_flags, study_flags


@click.command()
@click.argument("study", type=PATH, required=False)
@click.option("--out", type=PATH, help="The folder of results.  [default: a name under runs/]")
@click.option("--dry-run", is_flag=True, help="Check the study, and list its steps.")
@jobs_flag
@study_flags()
def run(study: Path | None, out: Path | None, dry_run: bool, **flags: Any) -> int:
    """Train, babble, parse, and compare with the input.

    STUDY is a TOML file or a run's manifest.json; flags take the place of its settings. Plugins
    take options, as in --model char-lstm:epochs=2,hidden=64. `harness plugins` lists them.
    """
    if dry_run:
        for step in harness.dry_run(study, **given(flags)):
            click.echo(f"{step.status:8}{step.label}")
        return 0
    from ..report.terminal import show_run

    results = harness.run(study, out=out, **given(flags))
    show_run(results)
    for failure in results.failures:
        click.echo(f"error: {failure}", err=True)
    return 1 if results.failures else 0


def _choosing(flag: str, name: str, help: str, metavar: str = "NAME") -> Any:
    return click.option(flag, name, multiple=True, metavar=metavar, help=f"{help}. May repeat.")


@click.command()
@click.argument("folder", metavar="RUN", type=PATH)
@click.option(
    "--format",
    "formats",
    multiple=True,
    metavar="FORMAT",
    help="csv, markdown, latex, pdf, svg, png or html. May repeat.  [default: all]",
)
@click.option("--out", "-o", type=PATH, help="Where to write.  [default: RUN/export]")
@click.option(
    "--share",
    is_flag=True,
    help="Numbers, figures and settings, with no text of the corpus. Goes to RUN/share.",
)
@_choosing("--model", "model", "Only this model, or all of this plugin")
@_choosing("--measure", "measures", "Only this measure, such as rho, or this metric's")
@_choosing("--panel", "panels", "Only this measure in the figure of curves")
@_choosing("--corpus", "corpus", "Only this corpus")
@_choosing("--words", "words", "Only this size", "N")
@_choosing("--parser", "parser", "Only this parser")
@_choosing("--rearing", "rearing", "Only this rearing, beside the whole input")
@_choosing("--reference", "reference", "Only this reference, beside the input")
def report(folder: Path, formats: tuple[str, ...], out: Path | None, **flags: Any) -> None:
    """Write a run's tables, figures and methods for a paper. Nothing is measured again."""
    from ..report.terminal import show_run

    results = harness.Run(folder)
    written = harness.export_report(results, formats, out, **flags)
    show_run(results)
    export = out or folder / ("share" if flags["share"] else "export")
    click.echo(f"Export:  {export} ({len(written)} files)")


@click.command()
@click.argument("folder", metavar="RUN", type=PATH)
@click.option("--words", type=click.IntRange(1), default=200, show_default=True, help="How much.")
@click.option("--stage", type=int, help="Which snapshot.  [default: the best]")
@click.option("--seed", type=int, default=1, show_default=True, help="The seed for sampling.")
@click.option("--corpus", help="Which corpus, if the run has several.")
@click.option("--model", help="Which model, if the run has several.")
@learner_flags
@click.option("--parser", help="Which parser, if models saw the tokens of several.")
@study_flags("plugin", "device")
def babble(folder: Path, **flags: Any) -> None:
    """Print more text from a stored snapshot."""
    click.echo("\n".join(harness.babble(folder, **given(flags))))


@click.command()
@click.argument("study", type=PATH, required=False)
@click.option(
    "--output",
    "-o",
    type=PATH,
    default="tuned.toml",
    show_default=True,
    help="The study file to write.",
)
@click.option("--trials", type=click.IntRange(1), help="The budget in trials.  [default: 20]")
@click.option("--minutes", type=click.FloatRange(0), help="The budget in minutes of training.")
@click.option(
    "--search",
    multiple=True,
    metavar="OPTION[=LOW..HIGH]",
    help="What to tune. May repeat.  [default: what the model declares]",
)
@study_flags(
    "corpus",
    "model",
    "parser",
    "words",
    "seed",
    "split_by",
    "split_seed",
    "preset",
    "threads",
    "device",
    "plugin",
    once=["words"],
)
def tune(study: Path | None, **flags: Any) -> None:
    """Search a model's options for the lowest validation loss.

    The first trial is the model as given. The same command goes on after an interruption, and a
    larger budget adds trials. The best options go to a study file for `harness run`.
    """
    tuned = harness.tune(study, **given(flags))
    start = "failed" if tuned.starting_loss is None else f"{tuned.starting_loss:.4f}"
    click.echo(
        f"Validation loss after {tuned.trials} trials: {tuned.loss:.4f} (at the start: {start})"
    )
    for name, value in tuned.options.items():
        click.echo(f"  {name} = {value}")
    click.echo(f"Run it with: harness run {tuned.study_file}")
