"""How a sample's sentences stand to the input: copied, or new and with which frames."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

import harness


class Mark(NamedTuple):
    name: str
    """For a URL and the style sheet."""
    title: str


MARKS = (
    Mark("copied", "copied"),
    Mark("known", "new, all frames known"),
    Mark("unseen", "new, with an unseen frame"),
    Mark("unparsed", "new, not parsed"),
)
COPIED, KNOWN, UNSEEN, UNPARSED = range(len(MARKS))


@dataclass(frozen=True)
class Standing:
    marks: NDArray[np.int8]
    """For each sentence, its place in `MARKS`."""
    is_clean: NDArray[np.bool_]
    """For each sentence, whether its words and frames are all known."""

    @classmethod
    def of(cls, trees: harness.Treebank, input: harness.Repertoire) -> Self:
        has_known_frames = input.has_known_frames(trees)
        marks = np.where(has_known_frames, KNOWN, UNSEEN).astype(np.int8)
        marks[~trees.parsed] = UNPARSED
        marks[~input.is_new(trees)] = COPIED
        return cls(marks, has_known_frames & input.has_known_words(trees))
