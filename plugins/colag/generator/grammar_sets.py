"""Sets of grammars as rows of bits. Bit i stands for the grammar at *place* i of `GRAMMARS`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..parameters import BIT, GRAMMARS

Array = NDArray[Any]

IDS = np.array(GRAMMARS, np.int16)
PLACE = np.full(1 << len(BIT), -1, np.int16)
"""Each id's place in `GRAMMARS`, or -1 for an invalid id."""
PLACE[IDS] = np.arange(len(IDS))


def pack(members: Array) -> Array:
    return np.packbits(members, axis=-1, bitorder="little")


def unpack(rows: Array) -> Array:
    return np.unpackbits(rows, axis=-1, bitorder="little").view(bool)


def holding(rows: Array, grammar: int) -> Array:
    """Whether each set holds the grammar."""
    place = int(PLACE[grammar])
    return np.asarray(rows[:, place >> 3] & (1 << (place & 7)) > 0)


def shared_values(rows: Array) -> tuple[Array, Array]:
    """For each set, the bits on which all its grammars agree, and which of those are 1."""
    mask, ones = np.zeros((2, len(rows)), np.int16)
    for bit in BIT.values():
        with_one = pack(IDS & bit > 0)
        some_one, some_zero = (rows & with_one).any(1), (rows & ~with_one).any(1)
        mask[some_one != some_zero] |= bit
        ones[~some_zero] |= bit
    return mask, ones


def relevant_parameters(rows: Array) -> Array:
    """For each set, the bits on which all agree, or whose flip leads to a grammar outside it."""
    relevant, _ = shared_values(rows)
    by_grammar = pack(np.ascontiguousarray(unpack(rows).T))
    for bit in BIT.values():
        flipped = PLACE[IDS ^ bit]
        leaves = by_grammar[flipped >= 0] & ~by_grammar[flipped[flipped >= 0]]
        relevant[unpack(np.bitwise_or.reduce(leaves))[: len(rows)]] |= bit
    return relevant
