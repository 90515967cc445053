"""A forest's connected sets of words, listed a portion at a time so that few are held at once."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..base.errors import HarnessError
from . import kernels
from .forest import Forest, Stretch

T = TypeVar("T")
R = TypeVar("R")
Rows = NDArray[np.int32]
"""A row for each set of one size: its sentence, then the type of each word."""

MAX_SETS = 400_000_000
"""Of one size, in a small forest or in one portion of a large one."""
_MAX_SETS_A_WORD = 20
_WORDS_IN_STRETCH = 1_000_000
_FEWEST_IN_BATCH = 2_000_000
_NO_ROWS = np.empty((0, 0), np.int32)


class Batch(NamedTuple):
    """The sets whose first word shows one of some symbols."""

    rows: Rows
    firsts: NDArray[np.int64]
    """Those symbols."""
    offsets: NDArray[np.int64]
    """Where each symbol's rows start, and then where they all end."""


class ConnectedSets:
    """A look-up takes them by stretches of sentences, and a search by their first word."""

    def __init__(self, forest: Forest, max_size: int, threads: int) -> None:
        self.forest, self.max_size, self.threads = forest, max_size, threads
        self._limit = max(MAX_SETS, _MAX_SETS_A_WORD * len(forest.parent))
        self._one_group = np.zeros(len(forest.types), np.int32)

    @cached_property
    def stretches(self) -> list[Stretch]:
        """As many for each thread."""
        rounds = 1 + len(self.forest.parent) // (self.threads * _WORDS_IN_STRETCH)
        return self.forest.stretches(rounds * self.threads)

    @cached_property
    def totals(self) -> NDArray[np.int64]:
        """The number of sets of each size, indexed by size."""
        totals: NDArray[np.int64] = np.sum(list(self._counts_by_stretch.values()), axis=0)
        _require_room(totals.max(), self._limit)
        return totals

    def on_threads(self, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """The results in order. Work goes no further ahead than one item for each thread."""
        if self.threads == 1:
            yield from map(work, items)
            return
        with ThreadPoolExecutor(self.threads) as pool:
            for start in range(0, len(items), self.threads):
                yield from pool.map(work, items[start : start + self.threads])

    def within(self, stretch: Stretch, size: int) -> Rows:
        """In the order of their sentences."""
        rows = _new_rows(self._counts_by_stretch[stretch][size], size)
        if len(rows):
            self._enumerate(stretch, self._one_group, np.zeros((1, size + 1), np.int64), rows)
        return rows

    def by_first(self, size: int, level: int, fewest: int) -> Iterator[Batch]:
        """By their first word's symbol at one level, if it has at least `fewest` sets.

        The commonest symbols come first, and no batch is much larger than the commonest one's.
        """
        symbol_of_type, symbols = self.forest.types[:, level], len(self.forest.symbols)
        by_thread = np.array(
            [np.bincount(symbol_of_type, each[:, size], symbols) for each in self._counts_by_type],
            np.int64,
        )
        counts = by_thread.sum(axis=0)
        waiting = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= fewest)]
        room = max(_FEWEST_IN_BATCH, counts.max(initial=0))
        while len(waiting):
            fitting = np.count_nonzero(counts[waiting].cumsum() <= room)
            firsts, waiting = waiting[:fitting], waiting[fitting:]
            yield self._batch(size, level, firsts, by_thread[:, firsts])

    def _batch(
        self, size: int, level: int, firsts: NDArray[np.int64], by_thread: NDArray[np.int64]
    ) -> Batch:
        """`by_thread` has the number of sets that each thread will find for each symbol."""
        offsets = np.append(0, by_thread.sum(axis=0).cumsum())
        rows = _new_rows(offsets[-1], size)
        group_of_symbol = np.full(len(self.forest.symbols), -1, np.int32)
        group_of_symbol[firsts] = np.arange(len(firsts))
        group_of_type = group_of_symbol[self.forest.types[:, level]]
        stretches = self.forest.stretches(self.threads)

        def write(thread: int) -> None:
            next_rows = np.zeros((len(firsts), size + 1), np.int64)
            next_rows[:, size] = offsets[:-1] + by_thread[:thread].sum(axis=0)
            self._enumerate(stretches[thread], group_of_type, next_rows, rows)

        list(self.on_threads(write, range(self.threads)))
        return Batch(rows, firsts, offsets)

    @cached_property
    def _counts_by_stretch(self) -> dict[Stretch, NDArray[np.int64]]:
        # Arrow would keep the memory of a treebank that has just been dropped.
        pa.default_memory_pool().release_unused()
        counts = self.on_threads(partial(self._count, self._one_group), self.stretches)
        return {stretch: each[0] for stretch, each in zip(self.stretches, counts, strict=True)}

    @cached_property
    def _counts_by_type(self) -> list[NDArray[np.int64]]:
        """For each thread's sentences, by the first word's type and then by size."""
        count = partial(self._count, np.arange(len(self.forest.types), dtype=np.int32))
        return list(self.on_threads(count, self.forest.stretches(self.threads)))

    def _count(self, group_of_type: NDArray[np.int32], stretch: Stretch) -> NDArray[np.int64]:
        counts = np.zeros((group_of_type.max(initial=0) + 1, self.max_size + 1), np.int64)
        self._enumerate(stretch, group_of_type, counts, _NO_ROWS)
        _require_room(counts.max(), self._limit)
        return counts

    def _enumerate(
        self, stretch: Stretch, group_of_type: NDArray[np.int32], counts: NDArray[Any], rows: Rows
    ) -> None:
        forest, start, end = self.forest, stretch.words.start, stretch.words.stop
        words = (forest.parent, forest.sentence, forest.word_type, start, end)
        kernels.connected_sets(*words, group_of_type, counts, rows, self._limit)


def _new_rows(count: int, size: int) -> Rows:
    _require_room(count, MAX_SETS)
    return np.empty((count, size + 1), np.int32)


def _require_room(sets: int, limit: int) -> None:
    if sets > limit:
        raise HarnessError(
            f"The trees hold over {limit:,} connected sets of one size. "
            "Lower --catena-size or --max-length, or use fewer words."
        )
