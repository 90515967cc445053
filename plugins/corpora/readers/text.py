"""Plain text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import harness

from .labels import LINES_JUDGED, are_labelled, labelled_turns
from .layout import open_lines
from .not_sentences import other_format, shape_of
from .speech import from_chat, has_chat_codes, without_special_tokens
from .transcripts import Notation, Said, Transcripts, Turn


class Text(Transcripts, default=True):
    """Plain text, a sentence a line, with or without speakers' labels."""

    suffixes = (".txt", ".text", "")

    check_lines: bool = True
    """Take labels and codes out, and refuse lines that are not sentences. If false, keep all."""

    def read(self, file: harness.File) -> Iterator[Said]:
        with open_lines(file, self.encoding) as (first, lines):
            if self._is_conversation(first):
                yield from self.chosen(labelled_turns(lines, first))
            elif self.names_speakers or self.limits_age:
                raise harness.HarnessError(
                    f"{file}: the lines give no speakers or ages. Leave those options out."
                )
            else:
                yield from _in_documents(lines, self._notation(first, file))

    def turns(self, file: harness.File) -> Iterator[Turn | harness.LeftOut]:
        with open_lines(file, self.encoding) as (first, lines):
            if self._is_conversation(first):
                yield from labelled_turns(lines, first)

    def _is_conversation(self, first: list[str]) -> bool:
        return self.check_lines and are_labelled(first) and not other_format(first)

    def _notation(self, first: list[str], file: harness.File) -> Notation:
        if not self.check_lines:
            return str
        if shape := other_format(first) or shape_of(first):
            raise harness.HarnessError(
                f"{file}: the lines are {shape.name}, not a sentence each. "
                f"{shape.remedy.format(path=self.path)}, or add check_lines=false to keep them."
            )
        return from_chat if has_chat_codes(first[:LINES_JUDGED]) else without_special_tokens


def _in_documents(lines: Iterable[str], notation: Notation) -> Iterator[Said]:
    """A blank line ends a document."""
    runs = (run for is_filled, run in groupby(map(str.strip, lines), bool) if is_filled)
    for document, run in enumerate(runs):
        for text in map(notation, run):
            yield harness.Utterance(text, document) if isinstance(text, str) else text
