"""What a reader yields: utterances, among notes of what it read and passed over."""

from typing import NamedTuple, TypeAlias

from ..text.utterances import Utterance


class LeftOut(NamedTuple):
    """Stands for one line, utterance or the like that a reader passed over."""

    reason: str
    """A few words, the same for all of a kind, such as `unintelligible speech`."""


class FileNote(NamedTuple):
    name: str
    left_out_as: str = ""
    """Empty for a file that is read."""


Record: TypeAlias = str | Utterance | LeftOut | FileNote
