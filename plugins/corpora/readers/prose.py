"""Running prose."""

from collections.abc import Iterator
from itertools import chain

import harness

from .layout import CHARACTERS_JUDGED, are_wrapped, break_sentences, unwrapped
from .sentences import SplitsSentences
from .transcripts import Said


class Prose(SplitsSentences):
    """Running text, split into sentences by rule."""

    wrapped: bool | None = None
    """Whether only an empty line ends a paragraph, or any line end does. By default, detected."""

    def read(self, file: harness.File) -> Iterator[Said]:
        with harness.open_text(file, self.encoding) as rest:
            first = rest.readlines(CHARACTERS_JUDGED)
            lines = chain(first, rest)
            wrapped = self.wrapped
            if wrapped is None:
                wrapped = are_wrapped(first) or break_sentences(first)
            yield from self.split(map(harness.Utterance, unwrapped(lines) if wrapped else lines))
