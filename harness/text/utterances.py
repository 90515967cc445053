"""An utterance: a sentence, with what its source says about it."""

from typing import NamedTuple


class Utterance(NamedTuple):
    text: str
    document: int | str = 0
    """What tells its transcript, article or film from the others in its file.

    The core numbers a corpus's documents from 0, and each file starts a new one.
    """
    speaker: str = ""
    age_months: float | None = None
    """The age of the child who heard or said it."""
