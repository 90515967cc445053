"""Two grammars side by side."""

from typing import NamedTuple

from .domain import Items, Sentence
from .parameters import NAMES, differences, read_values
from .selection import select


class Comparison(NamedTuple):
    only_first: Items[Sentence]
    only_second: Items[Sentence]
    in_both: int
    """How many sentences they share."""
    differing: list[str]
    """The parameters whose values differ, or that only one of them sets."""


def compare(first: int | str, second: int | str) -> Comparison:
    """A grammar with open parameters stands for the sentences of all that fit it."""
    one, other = read_values(first), read_values(second)
    unshared = differences(one, other) | differences(other, one)
    only_first = select(first, not_in=second).sentences
    return Comparison(
        only_first,
        select(second, not_in=first).sentences,
        len(select(first).sentences) - len(only_first),
        [name for name in NAMES if name in unshared],
    )
