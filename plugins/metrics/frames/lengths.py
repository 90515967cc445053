"""Which lengths of sentence are judged, and how much each counts."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

# Nearly any short string has known frames, and the longest sentences are too rare to compare.
_SPAN = (0.25, 0.95)
# A sample needs a sentence in every band, so rare lengths are taken together.
_LEAST_WEIGHT = 0.05
_FEWEST_IN_BAND = 20
_FILE = "lengths.json"


@dataclass(frozen=True)
class Band:
    """One length in words, or several neighbouring ones."""

    shortest: int
    longest: int
    weight: float

    def holds(self, lengths: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (lengths >= self.shortest) & (lengths <= self.longest)

    def __str__(self) -> str:
        if self.shortest == self.longest:
            return str(self.shortest)
        return f"{self.shortest} to {self.longest}"


@dataclass(frozen=True)
class LengthWeights:
    bands: list[Band]
    """From the shortest, with no gaps. Their weights sum to 1."""
    source: str
    """The sentences whose lengths these are."""

    @classmethod
    def of(cls, lengths: NDArray[np.int64], source: str) -> Self:
        shortest, longest = map(int, np.quantile(lengths, _SPAN, method="inverted_cdf"))
        counts = np.bincount(lengths)
        total = int(counts[shortest : longest + 1].sum())
        enough = max(_FEWEST_IN_BAND, _LEAST_WEIGHT * total)
        bands, start = [], shortest
        for end in range(shortest, longest + 1):
            inside, beyond = counts[start : end + 1].sum(), counts[end + 1 : longest + 1].sum()
            if end == longest or min(inside, beyond) >= enough:
                bands.append(Band(start, end, int(inside) / total))
                start = end + 1
        return cls(bands, source)

    @property
    def span(self) -> Band:
        """All the lengths that are judged."""
        return Band(self.bands[0].shortest, self.bands[-1].longest, 1.0)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved = json.loads((folder / _FILE).read_text("utf-8"))
        return cls([Band(**band) for band in saved["bands"]], saved["source"])
