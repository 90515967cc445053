"""A corpus that comes split."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, zip_longest
from pathlib import Path
from typing import Self

import harness
from harness.helpers.files import repeated_files

_PARTS = ("training", "validation", "test")


class Split(harness.Corpus):
    """Your own training, validation and test files, for a model that was trained elsewhere."""

    libraries = ("langacq-harness",)  # for its readers

    training: Path
    """The input. It is used whole."""
    validation: Path
    """Steers training, and is part of the held-out text."""
    test: Path
    """Never steers anything, and is the rest of the held-out text."""
    encoding: str | None = None
    """The files' encoding, such as cp1252 or utf-16. By default UTF-8."""

    def ready(self) -> Self:
        for part in _PARTS:
            next(self._sentences(part))  # an empty or unreadable file is an error now, not later
        self._refuse_shared_files()
        for first, second in combinations(_PARTS, 2):
            if all(a == b for a, b in zip_longest(self._sentences(first), self._sentences(second))):
                raise _same_text(getattr(self, second), first, second)
        return self

    def records(self) -> Iterator[harness.Record]:
        return chain(*self.splits())

    def sentences(self) -> Iterator[str]:
        return chain.from_iterable(map(self._sentences, _PARTS))

    def splits(
        self,
    ) -> tuple[Iterable[harness.Record], Iterable[harness.Record], Iterable[harness.Record]]:
        training, validation, test = (self._corpus(part).records() for part in _PARTS)
        return training, validation, test

    def methods(self) -> str:
        return (
            f"The corpus came split, with {self.training.name} for training, "
            f"{self.validation.name} for validation and {self.test.name} for testing."
        )

    def _choice(self, part: str) -> dict[str, object]:
        options = {"encoding": self.encoding} if self.encoding else {}
        return {"path": getattr(self, part), **options}

    def _corpus(self, part: str) -> harness.Corpus:
        return harness.open_corpus(self._choice(part))

    def _sentences(self, part: str) -> Iterator[str]:
        return harness.read_corpus(self._choice(part))

    def _refuse_shared_files(self) -> None:
        """One part may be a folder that holds another, or a copy of it."""
        files: list[harness.File] = []
        parts = []
        for part in _PARTS:
            corpus = self._corpus(part)
            if isinstance(corpus, harness.FileCorpus):
                for file in corpus.files():
                    files.append(file)
                    parts.append(part)
        for repeat, original in repeated_files(files).items():
            if parts[repeat] != parts[original]:
                raise _same_text(files[repeat], parts[original], parts[repeat])


def _same_text(file: harness.File, first: str, second: str) -> harness.HarnessError:
    return harness.HarnessError(
        f"{file}: this text is in both the {first} and the {second} part, so it would not be held "
        "out. Give each part a text of its own."
    )
