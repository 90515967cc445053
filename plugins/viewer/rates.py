"""How often a query matches in each sample of a setting."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import harness

from .lacking import Lacking
from .library import Library, Size
from .queries import Query
from .settings import Entry, Setting


@dataclass(frozen=True)
class Count:
    sentences: NDArray[np.integer]
    """The indices of those with a match."""
    rate: harness.Mean
    """Such sentences per 1,000 words of the sample."""

    @classmethod
    def of(cls, sentences: NDArray[np.integer], size: Size) -> "Count":
        rate = harness.Mean.per_thousand_words(len(sentences), size.sentences, max(1, size.words))
        return cls(sentences, rate)


@dataclass(frozen=True)
class Result:
    """Of one sample."""

    entry: Entry
    all: Count | None = None
    clean: Count | None = None
    """Among the sentences whose words and frames are all known, if there are trees to tell."""
    lacking: Lacking | None = None
    """Why it could not be searched."""

    def count(self, only_clean: bool) -> Count | None:
        return self.clean if only_clean else self.all


def search(library: Library, setting: Setting, query: Query) -> list[Result]:
    entries = library.in_reading_order(setting.entries, "trees")
    results = {entry: _search_one(library, setting, entry, query) for entry in entries}
    return [results[entry] for entry in setting.entries]


def _search_one(library: Library, setting: Setting, entry: Entry, query: Query) -> Result:
    try:
        found = library.memory.get(
            ("matches", entry, query.kind, query.typed),
            lambda: query.sentences(library, entry),
            lambda sentences: sentences.nbytes,
        )
        size = library.size(entry)
    except Lacking as lacking:
        return Result(entry, lacking=lacking)
    try:
        is_clean = library.standing(entry, setting).is_clean
    except Lacking:
        return Result(entry, Count.of(found, size))
    return Result(entry, Count.of(found, size), Count.of(found[is_clean[found]], size))
