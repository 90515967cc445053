"""What `simulate` prints: the table of a race, or one trial."""

from collections.abc import Iterator
from itertools import chain

from .. import api
from .output import show


def show_table(results: api.Results, trials: int) -> None:
    summary = results.summary()
    shown = api.shown_outcomes(summary)
    rows = [
        {
            "learner": row["learner"],
            **{outcome.label: _percent(row[outcome.column]) for outcome in shown},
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


def trace_lines(trace: api.Trace) -> Iterator[str]:
    first = next(trace.steps)
    # A learner with weights parses with a grammar that it draws, or not at all.
    if first.weights:
        headings = "grammar  " + " ".join(f"{each.name:>5}" for each in api.PARAMETERS)
    else:
        headings = "parsed  grammar  change"
    yield f"{'n':>7}  {'sentence':52}  {headings}\n"
    before = None
    for number, step in enumerate(chain([first], trace.steps), 1 if first.sentence else 0):
        text = str(step.sentence or "(first hypothesis)")
        yield f"{number:7}  {text:52}  {_state(step, before)}".rstrip() + "\n"
        before = step.grammar
    yield f"Outcome: {trace.outcome.label}, at grammar {before}. Sentences: {trace.cost:,}.\n"


def _state(step: api.Step, before: int | None) -> str:
    if step.weights:
        return f"{step.grammar:7}  " + " ".join(f"{weight:.3f}" for weight in step.weights)
    parsed, change = "", api.values_of(step.grammar)
    if step.sentence and before is not None:
        parsed = "yes" if step.sentence.is_in(before) else "no"
        change = api.differences(change, api.values_of(before))
    return f"{parsed:6}  {step.grammar:7}  {api.write_values(change)}"
