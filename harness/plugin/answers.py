"""The reader's questions, which the first screen of a report answers."""

from dataclasses import dataclass
from typing import Literal, get_args

Question = Literal[
    "nearness",
    "new sentences",
    "well-formedness",
    "range",
    "abstraction",
    "judgement",
    "prediction",
    "unknown words",
]
QUESTIONS: tuple[Question, ...] = get_args(Question)
"""In the order in which a report takes them."""


@dataclass(frozen=True)
class Answer:
    """Says which of the reader's questions one of a metric's measures answers.

    `nearness`: how like real speech a sample is. Held-out text must score above shuffled words.
    `new sentences`: the share of its sentences that the input lacks.
    `well-formedness`: the share of its new sentences that are well formed.
    `range`: the share of the input's syntax that its new sentences span.
    `abstraction`: a number from `measure_stages`, to be set against its `null`.
    `judgement`: the share of test pairs in which the model prefers the grammatical sentence.
    `prediction`: the cost of predicting real text. Here alone, lower is better.
    `unknown words`: the share of a sample's words that the input lacks.
    """

    question: Question
    measure: str
    meaning: str = ""
    """A few words that define the measure, for a reader who knows no term of the field."""
    null: str = ""
    """For abstraction: the measure that says what no abstraction would give. By default 0."""
    margin: float = 0
    """For abstraction: by how much the measure must exceed its null."""
