"""What a run's metrics declare about how they are shown."""

from dataclasses import replace

from ..base.labels import by_number
from ..plugin.answers import QUESTIONS, Answer, Question
from ..plugin.metric import Metric
from ..plugin.registry import installed
from ..runs.entries import Area, Presentation
from ..runs.results import Run


def presentations_of(run: Run) -> dict[str, Presentation]:
    """By label, in the order of the questions that the metrics answer, and then of the labels.

    The order in which the user named them plays no part.
    """
    entries = (each.entry for each in run.stored(Area.METRICS))
    stored = {entry.metric: entry.presentation for entry in entries if entry.presentation}
    found = {label: _completed(run, label, each) for label, each in stored.items()}

    def place(label: str) -> tuple[int, int, list[tuple[float, str]]]:
        question = first_question(found[label])
        asked = QUESTIONS.index(question) if question else len(QUESTIONS)
        return run.chosen_rank("metric", label), asked, by_number(label)

    return {label: found[label] for label in sorted(found, key=place)}


def first_question(presentation: Presentation) -> Question | None:
    answered = {answer.question for answer in presentation.answers or ()}
    return next((question for question in QUESTIONS if question in answered), None)


def metric_that_answers(question: Question) -> str | None:
    """The name of an installed metric to suggest. A default one comes first."""
    metrics = sorted(installed().classes("metric"), key=lambda cls: not cls.is_default)
    for metric in metrics:
        if any(answer.question == question for answer in _answers(metric)):
            return str(metric.plugin_name)
    return None


def _completed(run: Run, label: str, stored: Presentation) -> Presentation:
    """A folder that stores no answers gets those that the metric of that name declares today."""
    if stored.answers is not None:
        return stored
    tables = run.run_with("metric", label).study["metric"]
    names = [table["plugin"] for table in tables if table["label"] == label]
    for metric in installed().classes("metric"):
        if metric.plugin_name in names:
            return replace(stored, answers=_answers(metric), terms=metric.terms)
    return stored


def _answers(metric: type[Metric]) -> list[Answer]:
    """Those of a class. One that makes them a property has none until it has its options."""
    declared: object = metric.answers
    if not isinstance(declared, tuple | list):
        return []
    return [each for each in declared if isinstance(each, Answer)]
