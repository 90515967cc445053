"""Running prose."""

from collections.abc import Iterator

import harness

from .layout import are_wrapped, break_sentences, open_lines, unwrapped
from .sentences import SplitsSentences
from .transcripts import Said


class Prose(SplitsSentences):
    """Running text, split into sentences by rule."""

    wrapped: bool | None = None
    """Whether only an empty line ends a paragraph, or any line end does. By default, detected."""

    def read(self, file: harness.File) -> Iterator[Said]:
        with open_lines(file, self.encoding) as (first, lines):
            wrapped = self.wrapped
            if wrapped is None:
                wrapped = are_wrapped(first) or break_sentences(first)
            yield from self.split(map(harness.Utterance, unwrapped(lines) if wrapped else lines))
