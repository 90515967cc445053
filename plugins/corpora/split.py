"""A corpus that comes split."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Self

import harness


class Split(harness.Corpus):
    """Your own training, validation and test files, for a model that was trained elsewhere."""

    libraries = ("langacq-harness",)  # for its readers

    training: Path
    """The input. It is used whole."""
    validation: Path
    """Steers training, and is part of the held-out text."""
    test: Path
    """Never steers anything, and is the rest of the held-out text."""

    def ready(self) -> Self:
        for sentences in self.splits():
            next(sentences)  # an empty or unreadable file is an error now, not during the run
        return self

    def records(self) -> Iterator[harness.Record]:
        for path in (self.training, self.validation, self.test):
            yield from harness.open_corpus(path).records()

    def sentences(self) -> Iterator[str]:
        return chain(*self.splits())

    def splits(self) -> tuple[Iterator[str], Iterator[str], Iterator[str]]:
        read = harness.read_corpus
        return read(self.training), read(self.validation), read(self.test)

    def methods(self) -> str:
        return f"The corpus came split, with {self.training.name} as the input."
