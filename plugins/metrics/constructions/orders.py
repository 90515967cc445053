"""Each learner's order of emergence, against the children's and against frequency in the input."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import harness

from .emergence import FEWEST_SENTENCES, Course, Outcome, Unit
from .sentences import MOST_NAMED, emergence_sentence

FEWEST_ORDERED = 5
"""Fewer constructions than this make no order worth a number."""
_FEWEST_DATED = 3
_FREQUENCY = "input frequency"
_TOO_FEW = f"fewer than {FEWEST_ORDERED} constructions have a place in both orders"
_TIED = f"fewer than {_FEWEST_DATED} of the constructions emerge after the first stage"
_TOO_RARE = (
    f"A time of emergence needs {FEWEST_SENTENCES} clean matches at the last stage. For more, "
    "raise --babble-words, or bring more text."
)

Order = Mapping[str, float]
"""Lower is earlier."""


@dataclass(frozen=True)
class Agreement:
    constructions: int
    tau: float | harness.Undefined
    p: float | None = None


def against_frequency(course: Course) -> Agreement:
    return _agreement(
        _order(course), {name: -course.input.rate(name) for name in course.input.by_name}
    )


def compare_learners(study: Sequence[harness.Series]) -> harness.Findings:
    learners = [(series, course) for series in study if (course := Course.of(series))]
    statements = _emergence_sentences(learners)
    if not any(len(course.input.by_name) >= FEWEST_ORDERED for _, course in learners):
        return harness.Findings(tables=[_side_by_side(learners)], statements=statements)
    rows, seen = [], set()
    for series, course in learners:
        for against, agreement in _agreements(series, course, learners):
            title = _title(series, study)
            row: dict[str, Any] = {"learner": title, "against": against}
            if len({each.seed for each in study}) > 1:
                row["seed"] = series.seed
            row["constructions"] = agreement.constructions
            rows.append(row | {"τ": agreement.tau, "p": agreement.p})
            if against != _FREQUENCY and (title, against) not in seen:
                seen.add((title, against))
                statements.append(_statement(title, against, agreement))
    caption = (
        "Kendall's τ is 1 if constructions emerge in the same order, or the more frequent first, "
        "and 0 if the orders are unrelated. It takes those that are above the floor and common "
        "enough. Those that are there from the first stage are tied. p takes constructions as "
        "independent, which overlapping ones are not."
    )
    has_tau = any(isinstance(row["τ"], float) for row in rows)
    table = harness.Table(
        "construction-orders", "Orders of emergence", rows, caption, has_tau, quotes_text=False
    )
    return harness.Findings(tables=[_side_by_side(learners), table], statements=statements)


def _emergence_sentences(learners: Sequence[tuple[harness.Series, Course]]) -> list[str]:
    """One for each learner, under its first seed."""
    study = [series for series, _ in learners]
    has_seeds = len({series.seed for series in study}) > 1
    said: dict[str, str] = {}
    outcomes = []
    for series, course in learners:
        title = _title(series, study)
        if title not in said:
            learner = f"{title} under seed {series.seed}" if has_seeds else title
            said[title] = emergence_sentence(course, learner)
            outcomes += _outcomes(course)
    return [*said.values(), _TOO_RARE] if Outcome.TOO_RARE in outcomes else [*said.values()]


def _outcomes(course: Course) -> list[Outcome]:
    return [each.outcome for each in course.emergences().values()]


def _agreements(
    series: harness.Series, course: Course, learners: Sequence[tuple[harness.Series, Course]]
) -> Iterator[tuple[str, Agreement]]:
    study, input_of = [each for each, _ in learners], attrgetter("corpus", "parser", "seed")
    for other, children in learners:
        has_same_input = other is not series and input_of(other) == input_of(series)
        if has_same_input and children.unit is Unit.MONTHS:
            yield _model(other, study), _agreement(_order(course), _order(children))
    yield _FREQUENCY, against_frequency(course)


def _order(course: Course) -> Order:
    found = course.emergences().items()
    return {name: each.time for name, each in found if each.is_ordered and each.time is not None}


def _agreement(first: Order, second: Order) -> Agreement:
    from scipy.stats import kendalltau

    names = [name for name in first if name in second]
    if len(names) < FEWEST_ORDERED:
        return Agreement(len(names), harness.Undefined(_TOO_FEW))
    sides = [[order[name] for name in names] for order in (first, second)]
    for times in sides:
        if sum(time > float("-inf") for time in times) < _FEWEST_DATED:
            return Agreement(len(names), harness.Undefined(_TIED))
        if len(set(times)) == 1:
            return Agreement(len(names), harness.Undefined("the constructions are all tied"))
    tau, p = kendalltau(*sides)
    return Agreement(len(names), float(tau), float(p))


def _statement(learner: str, children: str, agreement: Agreement) -> str:
    subject = f"The order in which constructions emerge in {learner}"
    if isinstance(agreement.tau, harness.Undefined):
        return f"{subject} cannot be compared with that in {children}: {agreement.tau}."
    return (
        f"{subject} has τ = {agreement.tau:.2f} with that in {children}, over "
        f"{agreement.constructions} constructions (p = {agreement.p:.2g}). 1 is the same order, "
        "and 0 an unrelated one."
    )


def _side_by_side(learners: Sequence[tuple[harness.Series, Course]]) -> harness.Table:
    study = [series for series, _ in learners]
    rows: dict[str, dict[str, str]] = {}
    # Children come first, so that theirs is the order of the rows.
    for series, course in sorted(learners, key=lambda each: each[1].unit is not Unit.MONTHS):
        for name, emergence in course.emergences().items():
            row = rows.setdefault(name, {"construction": name})
            when = course.written(emergence) if emergence.is_ordered else str(emergence.outcome)
            row.setdefault(_title(series, study), when)
    caption = (
        "Where each construction's clean rate reaches half of its last value and stays there, "
        f"under each learner's first seed. Those that emerge {Outcome.BEFORE} are tied."
    )
    title = "When constructions emerge"
    # The sentences give only a few times.
    in_terminal = any(_outcomes(each).count(Outcome.DATED) > MOST_NAMED for _, each in learners)
    return harness.Table(
        "construction-emergence", title, [*rows.values()], caption, in_terminal, quotes_text=False
    )


def _title(series: harness.Series, study: Sequence[harness.Series]) -> str:
    """The model, with what it takes to tell it from the study's other learners."""
    varying = [axis for axis in ("corpus", "parser") if len({getattr(s, axis) for s in study}) > 1]
    details = ", ".join(getattr(series, axis) for axis in varying)
    return f"{_model(series, study)} ({details})" if details else _model(series, study)


def _model(series: harness.Series, study: Sequence[harness.Series]) -> str:
    """Its options are left out, unless another learner differs only in them."""
    name = series.model.partition(":")[0]
    namesakes = {each.model for each in study if each.model.partition(":")[0] == name}
    return name if len(namesakes) == 1 else series.model
