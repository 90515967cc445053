"""What the network reads of a word, and the labels that it chooses from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Self

import numpy as np
from numpy.typing import NDArray

import harness

UNKNOWN = 0
WHOLE_WORD, SHAPE = 0, 1
"""Places among a word's clues."""
_MOST_CLUES = 40_000
_MOST_BUNDLES = 600
_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def fold(text: str) -> str:
    """In lower case, with straight quotes."""
    return text.lower().translate(_QUOTES)


@lru_cache(maxsize=50_000)
def clues(form: str) -> tuple[str, ...]:
    """The word, its shape (`Aa` for `Dogs`), and its first and last letters."""
    word = fold(form)
    shape = "".join(kind for kind, _ in groupby(map(_shape_of, form)))[:4]
    prefixes = [f"<{size}{word[:size]}" for size in (1, 2, 3, 4)]
    suffixes = [f">{size}{word[-size:]}" for size in (1, 2, 3, 4)]
    return (f"={word}", f"~{shape}", *prefixes, *suffixes)


def _shape_of(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return "0" if character.isdigit() else "."


@dataclass(frozen=True)
class Vocabulary:
    clues: list[str]
    upos: list[str]
    bundles: list[str]
    """Whole values of the FEATS column, such as `Number=Sing|Person=3`."""
    relations: list[str]
    """The first is `root`."""

    @classmethod
    def of(cls, words: Sequence[harness.Word]) -> Self:
        counts: Counter[str] = Counter()
        for form, count in Counter(word.form for word in words).items():
            for clue in clues(form):
                counts[clue] += count
        common = [clue for clue, count in counts.most_common(_MOST_CLUES) if count > 1]
        bundles = Counter(word.feats for word in words if word.feats != "_")
        relations = {word.relation for word in words if word.head} - {"root"}
        return cls(
            clues=["", *common],
            upos=sorted({word.upos for word in words}),
            bundles=["_", *(bundle for bundle, _ in bundles.most_common(_MOST_BUNDLES))],
            relations=["root", *sorted(relations or {"dep"})],
        )

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {clue: number for number, clue in enumerate(self.clues)}

    def encode(self, forms: Iterable[str]) -> NDArray[np.int64]:
        """A row of clue numbers for each word."""
        number = self._numbers.get
        numbers = [number(clue, UNKNOWN) for form in forms for clue in clues(form)]
        return np.array(numbers, np.int64).reshape(-1, len(clues("")))
