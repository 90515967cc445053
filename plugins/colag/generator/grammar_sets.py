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


def having_bits(mask: int, ones: int) -> Array:
    """Whether each grammar has the values that `as_bits` gave these two numbers for."""
    return np.asarray((IDS & mask) == ones)


def pack(members: Array) -> Array:
    return np.packbits(members, axis=-1, bitorder="little")


def unpack(rows: Array) -> Array:
    return np.unpackbits(rows, axis=-1, bitorder="little").view(bool)


def holding(rows: Array, grammar: int) -> Array:
    """Whether each set holds the grammar."""
    byte, bit = divmod(int(PLACE[grammar]), 8)
    return np.asarray((rows[:, byte] & (1 << bit)) > 0)


def shared_values(rows: Array) -> tuple[Array, Array]:
    """For each set, the bits on which all its grammars agree, and which of those are 1."""
    mask, ones = np.zeros((2, len(rows)), np.int16)
    for bit in BIT.values():
        with_one = pack(having_bits(bit, bit))
        some_one, some_zero = (rows & with_one).any(1), (rows & ~with_one).any(1)
        mask[some_one != some_zero] |= bit
        ones[~some_zero] |= bit
    return mask, ones


def relevant_parameters(rows: Array) -> Array:
    """For each set, the bits on which all agree, or whose flip leads to a grammar outside it."""
    relevant, _ = shared_values(rows)
    sets_holding = pack(np.ascontiguousarray(unpack(rows).T))  # a row of bits for each grammar
    for bit in BIT.values():
        flipped = PLACE[IDS ^ bit]
        is_valid = flipped >= 0
        left_by_flip = sets_holding[is_valid] & ~sets_holding[flipped[is_valid]]
        left_by_any = unpack(np.bitwise_or.reduce(left_by_flip))[: len(rows)]
        relevant[left_by_any] |= bit
    return relevant
