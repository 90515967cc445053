"""Pairs that are made from the held-out text."""

import harness

from ...pairs.records import Pair

UNVERIFIED = "unverified"


def nodes_to_swap(request: harness.Request, given: tuple[str, ...]) -> tuple[str, ...]:
    """The user's, or else the construction's own."""
    own = request.construction.swap if request.construction else None
    swap = given or own or ()
    if len(swap) != 2 or len(set(swap).intersection(request.nodes)) != 2:
        raise ValueError(f"give swap= two of the request's nodes: {', '.join(request.nodes)}")
    return swap


def made_pairs(input: harness.Input, request: harness.Request, swap: tuple[str, ...]) -> list[Pair]:
    if input.held_out is None:
        return []
    name = request.construction.name if request.construction else "swapped"
    pairs = harness.swapped_pairs(input.held_out, request, swap, attested=input.sentences)
    return [Pair(f"{name}_{UNVERIFIED}", pair.good, pair.bad) for pair in pairs]
