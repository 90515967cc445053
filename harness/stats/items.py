"""Means over items, such as sentences or test pairs, with their 95% intervals.

An interval says how far the mean might move on other items of the same kind. It says nothing of
another training or another split, which seeds cover.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, Self

_Z = NormalDist().inv_cdf(0.975)


class Mean(float):
    """A number with its 95% interval. A metric may return one wherever it returns a number."""

    low: float | None
    high: float | None
    """Like `low`, None if there are too few items for an interval."""

    def __new__(cls, value: float, low: float | None = None, high: float | None = None) -> Self:
        mean = super().__new__(cls, value)
        mean.low, mean.high = low, high
        return mean

    @classmethod
    def of(cls, values: Any) -> Self:
        """The mean of a number for each item."""
        return cls.of_ratio(values, [1] * len(values))

    @classmethod
    def of_share(cls, count: float, items: float) -> Self:
        """`count` out of `items`, with Wilson's interval, which holds near 0 and 1 too."""
        share, pull = count / items, _Z**2 / items
        centre = (share + pull / 2) / (1 + pull)
        margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        # Rounding must not leave a share of 0 or 1 outside its interval.
        return cls(share, max(0, min(share, centre - margin)), min(1, max(share, centre + margin)))

    @classmethod
    def per_thousand_words(cls, count: int, sentences: int, words: int) -> Self:
        """The rate of `count` sentences in a text, with Wilson's interval, which holds for few."""
        share, scale = cls.of_share(count, sentences), 1000 * sentences / words
        assert share.low is not None and share.high is not None
        return cls(share * scale, share.low * scale, share.high * scale)

    @classmethod
    def of_ratio(cls, amounts: Any, sizes: Any) -> Self:
        """The sum of `amounts` over that of `sizes`, as of bits over characters in sentences.

        Whole items are taken as independent, and not the units within one.
        """
        import numpy as np

        amounts, sizes = np.asarray(amounts, float), np.asarray(sizes, float)
        ratio, items = math.fsum(amounts) / math.fsum(sizes), int(np.count_nonzero(sizes))
        spread = math.sqrt(np.square(amounts - ratio * sizes).sum() / items)
        return cls.of_spread(ratio, spread * items / float(sizes.sum()), items)

    @classmethod
    def of_repeated(cls, items: Any, amounts: Any, sizes: Any = 1) -> Self:
        """As `of_ratio`, where an item may have several rows, as under several seeds.

        Those rows tell of one item, so they are added up before the interval is found.
        """
        import numpy as np
        from pandas import factorize

        codes, _ = factorize(items)
        sizes = np.broadcast_to(sizes, codes.shape)
        return cls.of_ratio(np.bincount(codes, amounts), np.bincount(codes, sizes))

    @classmethod
    def of_spread(cls, mean: float, spread: float, items: int) -> Self:
        """From the mean of so many items, and the root of their mean squared distance from it."""
        if items < 2:
            return cls(mean)
        margin = t_multiplier(items - 1) * spread / math.sqrt(items - 1)
        return cls(mean, mean - margin, mean + margin)

    @classmethod
    def of_means(cls, means: Sequence["Mean"]) -> Self:
        """The plain mean of independent means, with an interval made of theirs (MOVER)."""
        value = math.fsum(means) / len(means)
        below, above = [], []
        for mean in means:
            if mean.low is None or mean.high is None:
                return cls(value)
            below.append(mean - mean.low)
            above.append(mean.high - mean)
        low, high = value - math.hypot(*below) / len(means), value + math.hypot(*above) / len(means)
        return cls(value, low, high)

    def cells(self, heading: str) -> dict[str, float | None]:
        """It and its interval, as three columns of a table.

        An interval of no width, as when two learners never differ, would claim certainty.
        """
        low, high = (None, None) if self.low == self.high else (self.low, self.high)
        return {heading: float(self), f"{heading} low": low, f"{heading} high": high}


def t_multiplier(degrees_of_freedom: int) -> float:
    """How many standard errors make half of a 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975))
