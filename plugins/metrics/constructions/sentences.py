"""When constructions emerge in one learner, as a sentence."""

from collections import defaultdict

from harness.helpers.text import listed

from .emergence import Course, Emergence, Outcome, Unit

MOST_NAMED = 3
"""More constructions than this are counted, and not named."""

# What is said of one construction, and of several.
_PREDICATES = {
    Outcome.BEFORE: ("is there from the first stage", "are there from the first stage"),
    Outcome.AT_FLOOR: ("is not above the floor", "are not above the floor"),
    Outcome.TOO_RARE: (
        "is too rare to tell when it emerges",
        "are too rare to tell when they emerge",
    ),
    Outcome.NEVER: ("never occurs", "never occur"),
    Outcome.ONE_STAGE: ("cannot be dated from one stage", "cannot be dated from one stage"),
}


def emergence_sentence(course: Course, learner: str) -> str:
    """Such as `In children, “want-to” emerges at 27.0 months.`"""
    by_outcome: dict[Outcome, dict[str, Emergence]] = defaultdict(dict)
    for name, emergence in course.emergences().items():
        by_outcome[emergence.outcome][f"“{name}”"] = emergence
    clauses = []
    for outcome, found in by_outcome.items():
        if outcome is Outcome.DATED:
            clauses += _dated(course, found)
        else:
            singular, plural = _PREDICATES[outcome]
            clauses.append(f"{_subject(list(found))} {singular if len(found) == 1 else plural}")
    return f"In {learner}, {'; '.join(clauses)}."


def _dated(course: Course, found: dict[str, Emergence]) -> list[str]:
    preposition = "after" if course.unit is Unit.WORDS else "at"
    times = {name: f"{preposition} {course.written(each)}" for name, each in found.items()}
    if len(times) <= MOST_NAMED:
        return [f"{name} emerges {when}" for name, when in times.items()]
    first, *_, last = (f"{name} {when}" for name, when in times.items())
    return [f"{len(times)} constructions emerge between stages, from {first} to {last}"]


def _subject(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        return f"{len(names)} constructions"
    return listed(names)
