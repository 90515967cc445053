"""Finding a list of catenae in a sample, one stretch of sentences after another."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.errors import HarnessError
from . import kernels
from .distinct import Places, distinct_sorted
from .forest import Stretch
from .information import Information
from .lists import Catenae
from .sets import Rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class _Wanted(NamedTuple):
    """The list's catenae of one size."""

    size: int
    elements: NDArray[np.int32]
    """Sorted, and each once."""
    places: Places
    """Where in the list the catenae of this size stand."""
    which: Places
    """For each of those places, its row in `elements`."""


class Lookup:
    """Each answer has an entry or a row for every catena of the list."""

    def __init__(self, information: Information, catenae: Catenae) -> None:
        self._information, self._length = information, len(catenae)
        self._sets, self._forest = information.sets, information.sets.forest
        index = {symbol: number for number, symbol in enumerate(self._forest.symbols)}
        elements = catenae.coded(index)
        has_known_symbols, sizes = (elements != len(index)).all(axis=1), catenae.sizes
        self._by_size = []
        for size in range(2, self._sets.max_size + 1):
            places = np.flatnonzero(has_known_symbols & (sizes == size))
            if len(places) and self._sets.totals[size]:
                first, which = distinct_sorted(elements[places, :size])
                each_once = np.ascontiguousarray(elements[places[first], :size])
                self._by_size.append(_Wanted(size, each_once, places, which))

    def frequency_and_mi(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        frequency, mi = np.zeros(self._length, np.int64), np.zeros(self._length)
        for wanted in self._by_size:
            counts = np.zeros(len(wanted.elements), np.int64)
            for in_stretch in self._by_stretch(self._frequency, wanted):
                counts += in_stretch
            counts[counts < self._information.min_frequency] = 0
            frequency[wanted.places] = counts[wanted.which]
            mi[wanted.places] = self._information.of(wanted.elements, counts)[wanted.which]
        return frequency, mi

    def shortest_sentences(self) -> NDArray[np.int64]:
        """The last of those with the fewest words, or -1."""
        shortest = np.full(self._length, -1)
        # The extra length, at the end, is that of sentence -1.
        lengths = np.bincount(self._forest.sentence, minlength=self._forest.sentences + 1)
        lengths[-1] = lengths.max() + 1
        for wanted in self._by_size:
            best = np.full(len(wanted.elements), -1)
            for found in self._by_stretch(self._shortest, wanted, lengths):
                best = np.where(lengths[found] <= lengths[best], found, best)
            shortest[wanted.places] = best[wanted.which]
        return shortest

    def sentences_holding(self) -> Iterator["csr_array"]:
        return self._by_stretch(self._occurrences, by_sentence=True)

    def sets_showing(self) -> Iterator["csr_array"]:
        return self._by_stretch(self._occurrences, by_sentence=False)

    def _by_stretch(self, work: Any, *arguments: Any, **keywords: Any) -> Iterator[Any]:
        return self._sets.on_threads(partial(work, *arguments, **keywords), self._sets.stretches)

    def _frequency(self, wanted: _Wanted, stretch: Stretch) -> NDArray[np.int64]:
        rows = self._sets.within(stretch, wanted.size)
        return self._tallies(rows, wanted)[:, self._information.unit]

    def _shortest(
        self, wanted: _Wanted, lengths: NDArray[np.int64], stretch: Stretch
    ) -> NDArray[np.int64]:
        rows = self._sets.within(stretch, wanted.size)
        shortest_last = rows[np.argsort(-lengths[rows[:, 0]], kind="stable")]
        return self._tallies(shortest_last, wanted)[:, kernels.LAST_SENTENCE] - 1

    def _occurrences(self, stretch: Stretch, by_sentence: bool) -> "csr_array":
        """With a column for each of the stretch's sentences, or else for each of its sets."""
        from scipy.sparse import csr_array, vstack

        of_sizes = [self._sets.within(stretch, wanted.size) for wanted in self._by_size]
        width = len(stretch.sentences) if by_sentence else sum(map(len, of_sizes))
        # Row 0 stands for every catena that cannot occur here.
        blocks = [csr_array((1, width), dtype=bool)]
        row_of, rows_so_far, sets_so_far = np.zeros(self._length, np.int64), 1, 0
        for wanted, rows in zip(self._by_size, of_sizes, strict=True):
            sets, offsets = self._sets_of_each(rows, wanted)
            columns = rows[sets, 0] - stretch.sentences.start if by_sentence else sets + sets_so_far
            entries = (np.ones(len(sets), bool), columns, offsets)
            blocks.append(csr_array(entries, shape=(len(wanted.elements), width)))
            blocks[-1].sum_duplicates()
            row_of[wanted.places] = rows_so_far + wanted.which
            rows_so_far += len(wanted.elements)
            sets_so_far += len(rows)
        return vstack(blocks, format="csr")[row_of]

    def _sets_of_each(
        self, rows: Rows, wanted: _Wanted
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The numbers of the rows that show each catena, end to end, and where each one's start."""
        offsets = np.append(0, self._tallies(rows, wanted)[:, kernels.INSTANCES].cumsum())
        if offsets[-1] >= np.iinfo(np.int32).max:
            raise HarnessError("These catenae occur over 2 billion times. Ask for fewer.")
        sets = np.empty(1 + offsets[-1], np.int32)
        self._walk(rows, wanted, offsets, sets)
        return sets[1:], offsets.astype(np.int32)

    def _tallies(self, rows: Rows, wanted: _Wanted) -> NDArray[np.int64]:
        no_offsets, no_room = np.zeros(len(wanted.elements), np.int64), np.empty(0, np.int32)
        return self._walk(rows, wanted, no_offsets, no_room)

    def _walk(
        self, rows: Rows, wanted: _Wanted, offsets: NDArray[np.int64], sets: NDArray[np.int32]
    ) -> NDArray[np.int64]:
        types, symbols = self._forest.types, len(self._forest.symbols)
        order = kernels.new_order(rows, first_depth=0)
        counts = kernels.look_up(rows, types, symbols, wanted.elements, offsets, sets, order)
        return np.asarray(counts)
