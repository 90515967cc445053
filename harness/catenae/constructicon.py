"""The catenae of one sample: its top lists, and look-ups of any others."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..base.errors import HarnessError
from ..base.files import read_json, write_json
from ..text.treebank import Treebank
from . import kernels
from .distinct import distinct_sorted
from .forest import Forest
from .lists import NONE, Catenae, Kind, check_kind, form_range
from .rules import FOREST, LISTS, Rules, stored_rules
from .spelling import FORM, level_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_SETS = 400_000_000
MAX_CATENAE = 20_000_000


class Constructicon:
    """Exact counts of a treebank's catenae. No result depends on the number of threads."""

    def __init__(self, trees: Treebank | Forest, rules: Rules | None = None, threads: int = 1):
        self.rules = rules or Rules()
        if isinstance(trees, Treebank):
            trees = Forest.from_treebank(trees, self.rules)
        self.forest = trees
        self.threads = threads
        self._unit = kernels.SENTENCES if self.rules.frequency == "sentences" else kernels.INSTANCES
        # For each kind, the longest top list found so far, and whether it is all there is.
        self._lists: dict[Kind, tuple[Catenae, bool]] = {}

    @cached_property
    def set_counts(self) -> NDArray[np.int64]:
        """The number of connected sets of each size, indexed by size."""
        counts: NDArray[np.int64] = self._counts_by_part.sum(axis=0)
        if counts.max() > MAX_SETS:
            raise HarnessError(
                f"The trees hold over {MAX_SETS:,} connected sets of one size. "
                "Lower --catena-size or --max-length, or use fewer words."
            )
        return counts

    def top(self, n: int | None = 10_000, kind: Kind = "all", max_size: int = 0) -> Catenae:
        """The `n` catenae of highest MI (all for None) of one kind and up to `max_size` words."""
        check_kind(kind)
        max_size = min(max_size or self.rules.catena_size, self.rules.catena_size)
        if n is not None and not 1 <= n <= MAX_CATENAE:
            raise HarnessError(f"A list holds 1 to {MAX_CATENAE:,} catenae. Ask for that many.")
        for known_kind, (known, complete) in self._lists.items():
            if known_kind in ("all", kind):
                fitting = known[known.is_kind(kind) & (known.sizes <= max_size)]
                if complete or (n is not None and len(fitting) >= n):
                    return fitting[:n]
        found = self._search(n or MAX_CATENAE, kind, max_size)
        if max_size == self.rules.catena_size:
            self._lists[kind] = (found, n is None or len(found) < n)
        return found

    def bottom(self, n: int) -> Catenae:
        """The `n` catenae of lowest MI among those that occur, the lowest first."""
        found = self._search(n, "all", self.rules.catena_size, sign=-1)
        return replace(found, mi=-found.mi)

    def first(self, sentences: int) -> Self:
        """The constructicon of the first so many sentences."""
        if sentences >= self.forest.sentences:
            return self
        return type(self)(self.forest.first(sentences), self.rules, self.threads)

    def examples(self, catenae: Catenae | Sequence[str]) -> NDArray[np.int64]:
        """For each catena, the sentence with the fewest counted words that holds it, or -1."""
        catenae = _as_catenae(catenae)
        lengths, found = np.bincount(self.forest.sentence), np.full(len(catenae), -1)
        for places, wanted, inverse, rows in self._by_size(catenae):
            shortest_last = rows[np.argsort(-lengths[rows[:, 0]], kind="stable")]
            found[places] = self._walk(shortest_last, wanted)[inverse, kernels.LAST_SENTENCE] - 1
        return found

    def look_up(self, catenae: Catenae | Sequence[str]) -> Catenae:
        """The same catenae with their frequency and MI here. Both are 0 for one that is absent."""
        catenae = _as_catenae(catenae)
        frequency, mi = np.zeros(len(catenae), np.int64), np.zeros(len(catenae))
        for places, wanted, inverse, rows in self._by_size(catenae):
            counts = self._walk(rows, wanted)[:, self._unit]
            counts[counts < self.rules.min_frequency] = 0
            frequency[places], mi[places] = counts[inverse], self._mi(wanted, counts)[inverse]
        return replace(catenae, frequency=frequency, mi=mi)

    def sentences_holding(self, catenae: Catenae | Sequence[str]) -> "csr_array":
        """A Boolean matrix with a row for each catena and a column for each sentence."""
        return self._occurrences(_as_catenae(catenae), by_sentence=True)

    def sets_showing(self, catenae: Catenae) -> "csr_array":
        """A Boolean matrix with a row for each catena and a column for each connected set.

        Sets that are larger than every catena have no column.
        """
        return self._occurrences(catenae, by_sentence=False)

    def save(self, folder: Path) -> None:
        """Store the trees that count, and the top lists found so far."""
        self.forest.save(folder / FOREST)
        for kind, (catenae, _) in self._lists.items():
            catenae.save(folder / kind)
        complete = {kind: complete for kind, (_, complete) in self._lists.items()}
        write_json(folder / LISTS, {"rules": self.rules.model_dump(), "complete": complete})

    @classmethod
    def load(cls, folder: Path, threads: int = 1, trees: Treebank | None = None) -> Self:
        """With `trees`, the folder need hold only the top lists."""
        forest = Forest.load(folder / FOREST) if trees is None else trees
        loaded = cls(forest, stored_rules(folder), threads)
        for kind, complete in read_json(folder / LISTS)["complete"].items():
            loaded._lists[kind] = (Catenae.load(folder / kind), complete)
        return loaded

    @cached_property
    def _symbol_frequency(self) -> NDArray[np.float64]:
        forest = self.forest
        per_type = np.bincount(forest.word_type, minlength=len(forest.types))
        counts = np.bincount(forest.types.ravel(), np.repeat(per_type, 3))
        return np.maximum(counts, 1.0)  # a forest that was cut short lacks some of its symbols

    def _scale(self, size: int) -> float:
        """T_1 ** k / T_k, in which the factors of 3 cancel."""
        return float(self.set_counts[1]) ** size / float(self.set_counts[size])

    def _mi(self, elements: NDArray[np.int32], frequency: NDArray[Any]) -> NDArray[np.float64]:
        # Sorted factors give the same product in any word order, so such catenae tie exactly.
        product = np.sort(self._symbol_frequency[elements], axis=1).prod(axis=1)
        ratio = np.maximum(frequency, 1) / product * self._scale(elements.shape[1])
        # Rounding makes ties of values that are equal on paper; adding zero removes a minus zero.
        return np.asarray((frequency * np.log2(ratio)).round(9) + 0.0)

    @cached_property
    def _counts_by_part(self) -> NDArray[np.int64]:
        # Arrow would keep the memory of a treebank that has just been dropped.
        pa.default_memory_pool().release_unused()
        no_rows = np.empty((0, self.rules.catena_size + 1), np.int32)
        return np.array(self._enumerate([no_rows] * self.threads))

    def _enumerate(self, rows: list[NDArray[np.int32]]) -> list[NDArray[np.int64]]:
        """Each thread takes one part of the sentences, and one of `rows`."""

        def of_part(thread: int, threads: int) -> Any:
            return kernels.connected_sets(
                *self.forest.part(thread, threads), rows[thread], MAX_SETS
            )

        return self._on_threads(of_part)

    def _rows(self, max_size: int, sizes: Any) -> Iterator[NDArray[np.int32]]:
        """The connected sets of each size that has any, one size in memory at a time."""
        for size in range(2, max_size + 1):
            if self.set_counts[size] and (sizes is None or size in sizes):
                rows = np.empty((self.set_counts[size], size + 1), np.int32)
                self._enumerate(np.split(rows, self._counts_by_part[:-1, size].cumsum()))
                yield rows

    def _on_threads(self, kernel: Callable[[int, int], Any]) -> list[Any]:
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(kernel, range(self.threads), [self.threads] * self.threads))

    def _walk_on_threads(self, kernel: Any, rows: NDArray[np.int32], *how: Any) -> list[Any]:
        return self._on_threads(
            lambda *thread: kernel(rows, *how, kernels.new_order(rows), *thread)
        )

    def _search(self, n: int, kind: Kind, max_size: int, sign: int = 1) -> Catenae:
        symbols, width = self.forest.symbols, self.rules.catena_size
        is_form = np.array([level_of(symbol) == FORM for symbol in symbols], np.int64)
        about_symbols = (self.forest.types, np.log2(self._symbol_frequency), is_form)
        elements, frequency, mi = np.empty((0, width), np.int32), np.empty(0, np.int64), np.empty(0)
        for rows in self._rows(max_size, None):
            size = rows.shape[1] - 1
            counting = (np.log2(self._scale(size)), self._unit, self.rules.min_frequency, sign)
            best = np.sort(np.append(mi, -np.inf))[-n:]
            how = (*about_symbols, form_range(kind, size), *counting, best, n, MAX_CATENAE)
            found = np.vstack(self._walk_on_threads(kernels.search, rows, *how))
            listed = len(found)
            if n == MAX_CATENAE:  # the whole list is wanted, so the smaller catenae stay too
                listed += len(mi)
            if listed > MAX_CATENAE:
                raise HarnessError(
                    f"The list would pass {MAX_CATENAE:,} catenae. "
                    "Lower --top, or raise --min-frequency."
                )
            padded = np.pad(found[:, :size], ((0, 0), (0, width - size)), constant_values=NONE)
            elements = np.vstack([elements, padded])
            frequency = np.append(frequency, found[:, -1])
            mi = np.append(mi, sign * self._mi(found[:, :size], found[:, -1]))
            if len(mi) > n:
                kept = mi >= np.partition(mi, -n)[-n]
                elements, frequency, mi = elements[kept], frequency[kept], mi[kept]
        return Catenae(symbols, elements, frequency, mi).ranked()[:n].compact()

    def _by_size(self, catenae: Catenae) -> Iterator[tuple[NDArray[Any], ...]]:
        """For each size: the catenae's places, the distinct ones, which is which, and the sets."""
        index = {symbol: number for number, symbol in enumerate(self.forest.symbols)}
        elements = catenae.coded(index)
        sizes = np.where((elements == len(index)).any(axis=1), 0, catenae.sizes)
        for rows in self._rows(self.rules.catena_size, sizes):
            size = rows.shape[1] - 1
            places = np.flatnonzero(sizes == size)
            first, inverse = distinct_sorted(elements[places, :size])
            yield places, np.ascontiguousarray(elements[places[first], :size]), inverse, rows

    def _walk(
        self,
        rows: NDArray[np.int32],
        wanted: NDArray[np.int32],
        offsets: NDArray[np.int64] | None = None,
        sets: NDArray[np.int32] | None = None,
    ) -> NDArray[np.int64]:
        """A tally of each wanted catena. Its rows' numbers go into `sets`, from its offset."""
        if offsets is None or sets is None:
            offsets, sets = np.zeros(len(wanted), np.int64), np.empty(0, np.int32)
        counts = np.zeros((len(wanted), 3), np.int64)
        types, symbols = self.forest.types, len(self.forest.symbols)
        self._walk_on_threads(kernels.look_up, rows, types, symbols, wanted, counts, offsets, sets)
        return counts

    def _occurrences(self, catenae: Catenae, by_sentence: bool) -> "csr_array":
        from scipy.sparse import csr_array, vstack

        sets_so_large = int(self.set_counts[: catenae.sizes.max(initial=0) + 1].sum())
        width = self.forest.sentences if by_sentence else sets_so_large
        # Row 0 stands for every catena that cannot occur here.
        blocks = [csr_array((1, width), dtype=bool)]
        row_of, rows_so_far = np.zeros(len(catenae), np.int64), 1
        for places, wanted, inverse, rows in self._by_size(catenae):
            offsets = np.append(0, self._walk(rows, wanted)[:, kernels.INSTANCES].cumsum())
            if offsets[-1] >= np.iinfo(np.int32).max:
                raise HarnessError("These catenae occur over 2 billion times. Use fewer words.")
            sets = np.empty(1 + offsets[-1], np.int32)
            self._walk(rows, wanted, offsets, sets)
            sets = sets[1:]
            smaller_sets = int(self.set_counts[: wanted.shape[1]].sum())
            columns = rows[sets, 0] if by_sentence else sets + smaller_sets
            entries = (np.ones(len(sets), bool), columns, offsets.astype(np.int32))
            blocks.append(csr_array(entries, shape=(len(wanted), width)))
            blocks[-1].sum_duplicates()
            row_of[places] = rows_so_far + inverse
            rows_so_far += len(wanted)
        return vstack(blocks, format="csr")[row_of]


def _as_catenae(given: Catenae | Sequence[str]) -> Catenae:
    """A lone spelling is one catena, and not a sequence of letters."""
    if isinstance(given, Catenae):
        return given
    return Catenae.from_spellings([given] if isinstance(given, str) else given)
