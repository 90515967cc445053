"""Plain text."""

from collections.abc import Iterator

import harness

from .layout import CHARACTERS_JUDGED, are_paragraphs, are_wrapped


class Text(harness.FileCorpus, default=True):
    """Plain text, a sentence a line."""

    suffixes = (".txt", ".text", "")

    check_lines: bool = True
    """Refuse a file whose lines look like paragraphs, or like prose wrapped at a margin."""

    def read(self, file: harness.File) -> Iterator[str]:
        with harness.open_text(file, self.encoding) as lines:
            first = lines.readlines(CHARACTERS_JUDGED)
            if self.check_lines and (are_paragraphs(first) or are_wrapped(first)):
                shape = "mostly paragraphs" if are_paragraphs(first) else "wrapped at a margin"
                raise harness.HarnessError(
                    f"{file}: the lines are {shape}, not a sentence each. Use "
                    f"prose:path={self.path} to split them, or add check_lines=false to keep them."
                )
            yield from first
            yield from lines
