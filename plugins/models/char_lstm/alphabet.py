"""From characters to tokens and back."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
from numpy.typing import NDArray

END, OTHER = 0, 1
_ALWAYS_OWN_TOKEN = 254  # of the commonest characters
_RARE_SHARE = 0.0005  # of the text


@dataclass(frozen=True)
class Alphabet:
    """Rare characters share the token OTHER, and within it are as likely as they were frequent.

    Wikipedia has 1,700 characters. With a token for each, training would take twice as long.
    """

    characters: str
    """Those with a token of their own."""
    rare: dict[str, int]

    @classmethod
    def of(cls, sentences: Sequence[str]) -> Self:
        counts = Counter("".join(sentences))
        tail = counts.most_common()[_ALWAYS_OWN_TOKEN:][::-1]
        totals, most = accumulate(count for _, count in tail), _RARE_SHARE * counts.total()
        rare = dict(each for each, total in zip(tail, totals, strict=True) if total <= most)
        return cls("".join(sorted(counts.keys() - rare)), rare)

    def __len__(self) -> int:
        return len(self._spellings)

    def tokens(self, text: str) -> NDArray[np.int64]:
        return self._codes.take(np.frombuffer(text.encode("utf-32-le"), np.uint32), mode="clip")

    def spell(self, tokens: list[int], chance: random.Random) -> str:
        spellings = self._spellings
        return "".join([spellings[token] or self._draw_rare(chance) for token in tokens])

    def log_share_of_other(self, text: str) -> float:
        """What spelling out each OTHER costs. An unseen character counts as seen once."""
        others = [self.rare.get(each, 1) for each in text if each not in self._own]
        return float(np.log(np.divide(others, self._rare_totals[-1])).sum()) if others else 0.0

    def _draw_rare(self, chance: random.Random) -> str:
        return chance.choices(list(self.rare), cum_weights=self._rare_totals)[0]

    @cached_property
    def _rare_totals(self) -> list[int]:
        return list(accumulate(self.rare.values())) or [1]

    @cached_property
    def _own(self) -> frozenset[str]:
        return frozenset(self.characters)

    @cached_property
    def _spellings(self) -> list[str]:
        return ["\n", "", *self.characters]

    @cached_property
    def _codes(self) -> NDArray[np.int64]:
        codes = np.full(ord(max(self._spellings)) + 2, OTHER)
        for token, character in enumerate(self._spellings):
            if token != OTHER:
                codes[ord(character)] = token
        return codes
