"""What the report shows of one learner."""

from typing import Any

import harness

from .emergence import Course, Emergence, Outcome, Unit
from .figure import curves
from .orders import FEWEST_ORDERED, against_frequency
from .sentences import MOST_NAMED, emergence_sentence


def summarise(course: Course) -> harness.Findings:
    found = course.emergences()
    numbers: dict[str, float | harness.Undefined] = {}
    for name, emergence in found.items():
        measure = "emergence_stage" if course.unit is Unit.STAGE else f"emergence_{course.unit}"
        time = emergence.time if emergence.outcome is Outcome.DATED else None
        numbers[f"{measure}_{name}"] = (
            harness.Undefined(emergence.outcome.value) if time is None else time
        )
    if len(found) >= FEWEST_ORDERED:
        numbers["order_against_frequency"] = against_frequency(course).tau
    return harness.Findings(
        numbers,
        tables=[_rates(course, found), _slots(course, found), _examples(course, found)],
        figures=[curves(course)],
        statements=_statements(course),
    )


def _rates(course: Course, found: dict[str, Emergence]) -> harness.Table:
    rows = [
        {
            "construction": name,
            "emerges": course.written(emergence),
            "clean": _with_interval(course.last.clean_rate(name)),
            "clean held-out": float(course.held_out.clean_rate(name)),
            "clean shuffled": float(course.shuffled.clean_rate(name)),
            "raw": _with_interval(course.last.rate(name)),
            "raw held-out": float(course.held_out.rate(name)),
            "raw shuffled": float(course.shuffled.rate(name)),
        }
        for name, emergence in found.items()
    ]
    caption = (
        "Sentences with a match per 1,000 words at the last stage, with the 95% interval. Raw "
        "counts every sentence, and clean those whose words and frames the input has. Shuffled is "
        "the floor: what the parser finds in words in random order."
    )
    title = "Constructions, in order of emergence"
    return harness.Table("constructions", title, rows, caption, quotes_text=False)


def _slots(course: Course, found: dict[str, Emergence]) -> harness.Table:
    samples = {"": course.last, "held-out ": course.held_out, "shuffled ": course.shuffled}
    rows = []
    for name in found:
        row: dict[str, Any] = {"construction": name}
        for prefix, counts in samples.items():
            row[f"{prefix}fillers"] = counts.by_name[name].fillers
            row[f"{prefix}new"] = counts.by_name[name].new_fillers
        rows.append(row)
    caption = (
        "The different words in each construction's slot, in the last stage's clean sentences, and "
        "how many of them the input never has there. Both grow with the size of a sample: this "
        f"one has {course.last.words:,} words, and held-out {course.held_out.words:,}."
    )
    return harness.Table(
        "construction-slots", "Words in the slots", rows, caption, quotes_text=False
    )


def _examples(course: Course, found: dict[str, Emergence]) -> harness.Table:
    counts = ((name, course.last.by_name[name]) for name in found)
    rows = [
        {
            "construction": name,
            "examples": " / ".join(count.examples),
            "new in the slot": ", ".join(count.commonest_new),
        }
        for name, count in counts
        if count.examples
    ]
    caption = (
        "The last stage's first clean matches, unselected, and its commonest new fillers. Some are "
        "the parser's mistakes."
    )
    return harness.Table("construction-examples", "Examples of the constructions", rows, caption)


def _with_interval(rate: harness.Mean) -> str:
    return f"{rate:.2f} ({rate.low:.2f}–{rate.high:.2f})"


def _statements(course: Course) -> list[str]:
    names = list(course.input.by_name)
    rates = [_last_rate(course, name) for name in names] if len(names) <= MOST_NAMED else []
    return [emergence_sentence(course, "this learner"), *rates]


def _last_rate(course: Course, name: str) -> str:
    last, held_out, shuffled = (
        each.clean_rate(name) for each in (course.last, course.held_out, course.shuffled)
    )
    return (
        f"At the last stage, “{name}” is in {last:.2f} clean sentences per 1,000 words, against "
        f"{held_out:.2f} in held-out and {shuffled:.2f} in shuffled."
    )
