"""The command that races learners."""

from pathlib import Path
from typing import Any

import click

import harness
from harness.helpers.files import write_output

from ..learning.builtin import LEARNERS, OF_THE_PAPER
from .output import PATH

_COUNT = click.IntRange(1)
_LISTED = (f"{cls.plugin_name:22}{cls.summary().removeprefix('CoLAG: ')}" for cls in LEARNERS)


@click.command(epilog="\n".join(["\b", "Learners:", *_LISTED]))
@click.option("--learner", "learners", multiple=True, metavar="NAME[:K=V,…]",
              help="May repeat.  [default: the first nine, of Sakas 2003]")  # fmt: skip
@click.option("--target", "targets", multiple=True, metavar="GRAMMAR", default=["english"],
              help="May repeat, or be all.  [default: english]")  # fmt: skip
@click.option("--trials", type=_COUNT, metavar="N", default=1_000,
              help="For each learner and target.  [default: 1000]")  # fmt: skip
@click.option("--parameters", metavar="A,B,…", default="",
              help="Learn only these, and be told the others.")  # fmt: skip
@click.option("--limit", type=_COUNT, metavar="N",
              help="End a trial after this many sentences.  [default: by learner]")  # fmt: skip
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0, help="[default: 0]")
@click.option("--jobs", "-j", "--threads", type=click.IntRange(1, 1024), metavar="N",
              help="Cores to use. Results do not depend on it.  [default: all]")  # fmt: skip
@click.option("--plugin", "plugins", type=PATH, multiple=True, metavar="FILE.py",
              help="A Python file that defines learners. May repeat.")  # fmt: skip
@click.option("--csv", is_flag=True, help="Print CSV in place of the table.")
@click.option("--out", type=PATH, metavar="DIR",
              help="Also write CSV and plots here. Older ones move to superseded/.")  # fmt: skip
@click.option("--trace", type=_COUNT, metavar="[N]", is_flag=False, flag_value=1,
              help="Show only the first trial, or trial N, sentence by sentence.")  # fmt: skip
def simulate(
    learners: tuple[str, ...],
    targets: tuple[str, ...],
    trials: int,
    jobs: int | None,
    csv: bool,
    out: Path | None,
    trace: int | None,
    **settings: Any,
) -> None:
    """Race parameter-setting learners on target languages.

    The whole study of Sakas (2003) is: harness colag simulate --target all
    """
    from harness.helpers.commands import Display, as_csv

    from .. import api
    from .race_output import show_table, trace_lines

    if trace:
        if len(learners) != 1 or len(targets) != 1 or csv or out:
            raise harness.HarnessError(
                "--trace prints one trial. Give one --learner and one --target, and leave out "
                "--csv and --out."
            )
        write_output(trace_lines(api.trace(learners[0], targets[0], trace, **settings)))
        return
    if out:
        out.mkdir(parents=True, exist_ok=True)  # a bad path shows now, and not after the race
    display = Display()
    try:
        results = api.simulate(
            learners or OF_THE_PAPER,
            targets,
            trials,
            threads=jobs,
            progress=lambda share: display.advance("simulate", share),
            **settings,
        )
        display.finish("simulate", failed=False)
    finally:
        display.close()
    if csv:
        write_output([as_csv(results.summary())])
    else:
        show_table(results, trials)
    if out:
        results.save(out)
        click.echo(f"Tables and plots: {out}", err=True)
