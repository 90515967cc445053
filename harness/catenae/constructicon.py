"""The catenae of one sample: its top lists, and look-ups of any others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from ..base.errors import HarnessError
from ..base.files import read_json, write_json
from ..text.treebank import Treebank
from .forest import Forest
from .information import Information
from .lists import Catenae, Kind, check_kind
from .lookup import Lookup
from .ranking import MAX_CATENAE, Ranking
from .rules import FOREST, LISTS, Rules, stored_rules
from .sets import ConnectedSets

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Constructicon:
    """Exact counts of a treebank's catenae. No result depends on the number of threads."""

    def __init__(self, trees: Treebank | Forest, rules: Rules | None = None, threads: int = 1):
        self.rules = rules or Rules()
        if isinstance(trees, Treebank):
            trees = Forest.from_treebank(trees, self.rules)
        self.forest = trees
        self.threads = threads
        self._sets = ConnectedSets(self.forest, self.rules.catena_size, threads)
        self._information = Information(self._sets, self.rules)
        # For each kind, the longest top list found so far, and whether it is all there is.
        self._lists: dict[Kind, tuple[Catenae, bool]] = {}

    @property
    def set_counts(self) -> NDArray[np.int64]:
        """The number of connected sets of each size, indexed by size."""
        return self._sets.totals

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
        found = Ranking(self._information, n or MAX_CATENAE, kind).search(max_size)
        if max_size == self.rules.catena_size:
            self._lists[kind] = (found, n is None or len(found) < n)
        return found

    def bottom(self, n: int) -> Catenae:
        """The `n` catenae of lowest MI among those that occur, the lowest first."""
        return Ranking(self._information, n, "all", sign=-1).search(self.rules.catena_size)

    def first(self, sentences: int) -> Self:
        """The constructicon of the first so many sentences."""
        if sentences >= self.forest.sentences:
            return self
        return type(self)(self.forest.first(sentences), self.rules, self.threads)

    def examples(self, catenae: Catenae | Sequence[str]) -> NDArray[np.int64]:
        """For each catena, the sentence with the fewest counted words that holds it, or -1."""
        return self._lookup(catenae).shortest_sentences()

    def look_up(self, catenae: Catenae | Sequence[str]) -> Catenae:
        """The same catenae with their frequency and MI here. Both are 0 for one that is absent."""
        catenae = _as_catenae(catenae)
        frequency, mi = self._lookup(catenae).frequency_and_mi()
        return replace(catenae, frequency=frequency, mi=mi)

    def sentences_holding(self, catenae: Catenae | Sequence[str]) -> "csr_array":
        """A Boolean matrix with a row for each catena and a column for each sentence."""
        from scipy.sparse import hstack

        return hstack(list(self.stretches_holding(catenae)), format="csr")

    def stretches_holding(self, catenae: Catenae | Sequence[str]) -> Iterator["csr_array"]:
        """The same for one stretch of sentences after another, since the whole may be huge."""
        return self._lookup(catenae).sentences_holding()

    def sets_showing(self, catenae: Catenae) -> Iterator["csr_array"]:
        """Likewise with a column for each connected set that has the size of some catena."""
        return self._lookup(catenae).sets_showing()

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

    def _lookup(self, catenae: Catenae | Sequence[str]) -> Lookup:
        return Lookup(self._information, _as_catenae(catenae))


def _as_catenae(given: Catenae | Sequence[str]) -> Catenae:
    """A lone spelling is one catena, and not a sequence of letters."""
    if isinstance(given, Catenae):
        return given
    return Catenae.from_spellings([given] if isinstance(given, str) else given)
