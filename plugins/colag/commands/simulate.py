"""The command that races learners."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import harness

from ..learning.builtin import LEARNERS, OF_THE_PAPER
from ..learning.outcomes import Outcome
from .common import PATH, show

if TYPE_CHECKING:
    from ..api import Results, Trace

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
@click.option("--out", type=PATH, metavar="DIR", help="Also write CSV files and plots here.")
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
    from .. import api

    if trace:
        if len(learners) != 1 or len(targets) != 1 or csv or out:
            raise harness.HarnessError(
                "--trace prints one trial. Give one --learner and one --target, and leave out "
                "--csv and --out."
            )
        harness.write_output(_trace_lines(api.trace(learners[0], targets[0], trace, **settings)))
        return
    if out:
        out.mkdir(parents=True, exist_ok=True)  # a bad path shows now, and not after the race
    display = harness.Display()
    try:
        settings |= {"threads": jobs, "progress": lambda share: display.advance("simulate", share)}
        results = api.simulate(learners or OF_THE_PAPER, targets, trials, **settings)
        display.finish("simulate", failed=False)
    finally:
        display.close()
    if csv:
        harness.write_output([harness.as_csv(results.summary())])
    else:
        _show_table(results, trials)
    if out:
        results.save(out)
        click.echo(f"Tables and plots: {out}", err=True)


def _show_table(results: "Results", trials: int) -> None:
    from .. import api

    summary = results.summary()
    shown = [o for o in Outcome if o <= Outcome.STUCK or any(r[o.name.lower()] for r in summary)]
    rows = [
        {
            "learner": row["learner"],
            **{outcome.label: _percent(row[outcome.name.lower()]) for outcome in shown},
            "mean": _Written("none" if row["mean"] is None else f"{row['mean']:,.1f}"),
            "99th": _Written("none") if row["p99"] is None else row["p99"],
        }
        for row in summary
    ]
    first, *others = results.targets
    targets = f"each of {len(results.targets):,} targets" if others else api.grammar_name(first)
    caption = "The mean and 99th percentile are of sentences consumed in converged trials."
    show(f"Trials on {targets}: {trials:,}", rows, caption)


class _Written:
    """A number in a format of its own, which a sheet still aligns as a number."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


def _percent(share: float) -> _Written:
    return _Written("<0.1%" if 0 < share < 0.0005 else f"{share:.1%}")


def _trace_lines(trace: "Trace") -> Iterator[str]:
    from .. import api

    steps = iter(trace.steps)
    _, grammar, weights = next(steps)
    names = "  " + " ".join(f"{each.name:>5}" for each in api.PARAMETERS) if weights else "  change"
    yield f"{'n':>7}  {'sentence':52}  parsed  grammar{names}\n"

    def line(number: int, text: str, parsed: str, now: int, weights: list[float] | None) -> str:
        change = api.write_values(api.values_of(now, now ^ grammar if number else -1))
        state = " ".join(f"{weight:.3f}" for weight in weights) if weights else change
        return f"{number:7}  {text:52}  {parsed:6}  {now:7}  {state}".rstrip() + "\n"

    yield line(0, "(first hypothesis)", "", grammar, weights)
    for number, (sentence, now, weights) in enumerate(steps, 1):
        parsed = "yes" if sentence and sentence.is_in(grammar) else "no"
        yield line(number, str(sentence), parsed, now, weights)
        grammar = now
    yield f"Outcome: {trace.outcome.label}, at grammar {grammar}. Sentences: {trace.cost:,}.\n"
