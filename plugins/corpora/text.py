"""Plain text."""

from collections.abc import Iterator

import harness


class Text(harness.FileCorpus, default=True):
    """Plain text in UTF-8, a sentence a line."""

    def sentences(self) -> Iterator[str]:
        with harness.open_text(self.path) as file:
            yield from file
