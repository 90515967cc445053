"""Pairs that are made from the held-out text."""

import harness

from ...pairs.records import Pair

UNVERIFIED = "unverified"


def made_pairs(input: harness.Input, request: harness.Request, swap: tuple[str, ...]) -> list[Pair]:
    if input.held_out is None:
        return []
    name = request.construction.name if request.construction else "swapped"
    pairs = harness.swapped_pairs(input.held_out, request, swap, attested=input.sentences)
    return [Pair(f"{name}_{UNVERIFIED}", pair.good, pair.bad) for pair in pairs]
