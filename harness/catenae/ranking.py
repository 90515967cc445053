"""Searching a sample for its catenae of highest or lowest MI."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..base.errors import HarnessError
from . import kernels
from .information import Information
from .lists import NONE, Catenae, Kind, form_range
from .sets import Batch
from .spelling import FORM, RELATION, UPOS, level_of

MAX_CATENAE = 20_000_000


class Ranking:
    """One search for the `n` best. A catena's score is its MI times `sign`."""

    def __init__(self, information: Information, n: int, kind: Kind, sign: int = 1) -> None:
        self._information, self._n, self._kind, self._sign = information, n, kind, sign
        self._sets, self._forest = information.sets, information.sets.forest
        self._is_form = np.array([level_of(each) == FORM for each in self._forest.symbols], int)
        self._found = [self._scored(np.empty((0, 3), np.int32), np.empty(0))]
        """Those that may be among the best, with scores in the place of MI."""
        self._best = np.array([-np.inf])
        """The best scores in rising order, once there are `n`."""

    def search(self, max_size: int) -> Catenae:
        for size in range(2, max_size + 1):
            if self._sets.totals[size]:
                self._search_size(size)
        best = Catenae.stack(self._found).ranked()[: self._n].compact()
        return replace(best, mi=self._sign * best.mi)

    def _search_size(self, size: int) -> None:
        information = self._information
        fewest_forms, most_forms = form_range(self._kind, size)
        goal = kernels.Goal(
            top=self._n,
            sign=self._sign,
            fewest_forms=fewest_forms,
            most_forms=most_forms,
            unit=information.unit,
            min_frequency=information.min_frequency,
            base_bits=float(np.log2(information.scale(size))),
            limit=MAX_CATENAE,
        )
        first_levels = []
        if fewest_forms < size:
            first_levels += [UPOS, RELATION]
        if most_forms > 0:
            first_levels.append(FORM)
        for level in first_levels:
            for batch in self._sets.by_first(size, level, information.min_frequency):
                self._keep(self._walk(batch, goal))
                del batch  # before the next one is made

    def _walk(self, batch: Batch, goal: kernels.Goal) -> NDArray[np.int32]:
        """A row for each catena: its elements, and then its frequency."""
        log_frequency, threads = np.log2(self._information.symbol_frequency), self._sets.threads
        symbols = (self._forest.types, log_frequency, self._is_form)

        def walk(thread: int) -> NDArray[np.int32]:
            order = kernels.new_order(batch.rows, first_depth=1)
            found = kernels.search(*batch, *symbols, goal, self._best, order, thread, threads)
            return np.asarray(found)

        return np.vstack(list(self._sets.on_threads(walk, range(threads))))

    def _keep(self, found: NDArray[np.int32]) -> None:
        in_all = len(found) + sum(map(len, self._found))
        wants_all = self._n == MAX_CATENAE
        if (in_all if wants_all else len(found)) > MAX_CATENAE:
            raise HarnessError(
                f"The list would pass {MAX_CATENAE:,} catenae. "
                "Lower --top, or raise --min-frequency."
            )
        mi = self._information.of(found[:, :-1], found[:, -1])
        self._found.append(self._scored(found, self._sign * mi))
        if len(found) and in_all >= self._n:
            every = Catenae.stack(self._found)
            self._best = np.sort(every.mi)[-self._n :]
            self._found = [every[every.mi >= self._best[0]]]

    def _scored(self, found: NDArray[np.int32], scores: NDArray[np.float64]) -> Catenae:
        elements = np.full((len(found), self._sets.max_size), NONE, np.int32)
        elements[:, : found.shape[1] - 1] = found[:, :-1]
        return Catenae(self._forest.symbols, elements, found[:, -1].astype(np.int64), scores)
