"""A distributional space of catenae: which ones it holds, and who lies near whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..base.errors import HarnessError
from ..base.files import read_json, write_json
from .constructicon import Constructicon
from .cooccurrence import cooccurrences
from .lists import Catenae
from .rules import SpaceRules
from .svd import Matrix
from .vectors import build_space

_PAIRS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Targets:
    """The catenae that are a space's rows and contexts, and how many dimensions it keeps."""

    catenae: Catenae
    dimensions: int

    @classmethod
    def choose(
        cls, input: Constructicon, share: float, rules: SpaceRules, listed: Sequence[str] = ()
    ) -> Self:
        """From the input's top lists, for samples that have `share` times its size."""
        lists = [input.top(rules.targets, max_size=3)]
        if rules.lexical_targets:
            lists.append(input.top(rules.lexical_targets, "lexical", max_size=3))
        if listed:
            lists.append(input.look_up(listed))
        catenae = Catenae.union(lists)
        expected = catenae.frequency * share
        return cls(catenae[(expected >= rules.min_expected) & (expected > 0)], rules.dimensions)

    def minimal_pairs(self, input: Constructicon) -> NDArray[np.int64]:
        """Rows of two places: a target, and a more abstract one that describes the same words."""
        showing = input.sets_showing(self.catenae)
        pairs = np.argwhere(cooccurrences(showing, len(self.catenae), input.threads))
        levels = self.catenae.levels
        steps = levels[pairs[:, 1]] - levels[pairs[:, 0]]
        return pairs[(steps >= 0).all(axis=1) & steps.any(axis=1)]

    def save(self, folder: Path) -> None:
        self.catenae.save(folder)
        write_json(folder / "space.json", {"dimensions": self.dimensions})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Catenae.load(folder), read_json(folder / "space.json")["dimensions"])


@dataclass(frozen=True)
class Space:
    """One sample's catenae as vectors. Those that occur in like sentences lie close together."""

    catenae: Catenae
    vectors: Matrix
    """A row of length 1 for each catena, or of NaN if the sample gives it no direction."""
    held: NDArray[np.bool_]
    """Which of the catenae occur in the sample."""

    @classmethod
    def build(cls, sample: Constructicon, targets: Targets) -> Self:
        return cls(targets.catenae, *build_space(sample, targets.catenae, targets.dimensions))

    def vector(self, catena: str) -> Matrix:
        """The vector of a catena, written like `[the _NOUN]`."""
        return np.asarray(self.vectors[self._place(catena)])

    def neighbours(self, catena: str, n: int = 10) -> list[tuple[str, float]]:
        """The `n` catenae nearest to this one, each with its cosine."""
        place = self._place(catena)
        cosines = (self.vectors @ self.vectors[place]).clip(-1, 1)
        cosines[place] = np.nan
        nearest = np.argsort(-cosines, kind="stable")[: min(n, np.isfinite(cosines).sum())]
        spellings = self.catenae.spellings.take(nearest).to_pylist()
        return list(zip(spellings, cosines[nearest].tolist(), strict=True))

    def cosines(self, pairs: NDArray[Any]) -> NDArray[np.float64]:
        """For each row of two places in `catenae`."""
        batches = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
        products = [
            np.einsum("ij,ij->i", self.vectors[batch[:, 0]], self.vectors[batch[:, 1]])
            for batch in batches
        ]
        return np.concatenate(products).clip(-1, 1).astype(float)

    def _place(self, catena: str) -> int:
        place = int(Catenae.from_spellings([catena]).positions_in(self.catenae)[0])
        if place < 0:
            raise HarnessError(f"{catena} is not in the space. Choose one of `space.catenae`.")
        if np.isnan(self.vectors[place, 0]):
            raise HarnessError(f"{catena} has no vector in this sample. Choose a later stage.")
        return place
