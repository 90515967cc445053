"""ρ and Jaccard."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from harness import Catenae, Constructicon, Kind, Undefined

Number = float | Undefined
KINDS: tuple[Kind, ...] = ("lexical", "partial", "abstract")


def rho(own: NDArray[Any], other: NDArray[Any]) -> Number:
    """Between a top list's MIs and those of the same catenae elsewhere."""
    if len(own) < 3:
        return Undefined("a sample has fewer than three such catenae")
    if np.ptp(own) == 0:
        return Undefined("a sample's catenae all have the same MI")
    if np.ptp(other) == 0:
        return Undefined("the samples share none of their strongest constructions")
    return float(spearmanr(own, other).statistic)


def mean(*values: Number) -> Number:
    reasons = [value for value in values if isinstance(value, Undefined)]
    return reasons[0] if reasons else float(np.mean(np.array(values)))


def jaccard(a: Catenae, b: Catenae) -> Number:
    if not (len(a) and len(b)):
        return Undefined("a sample has no catenae")
    shared = int((a.positions_in(b) >= 0).sum())
    return shared / (len(a) + len(b) - shared)


def correlations(lists: list[Catenae], other: Constructicon) -> list[Number]:
    """ρ from each list to another sample, in one walk of its trees."""
    ends = np.cumsum([len(each) for each in lists])
    elsewhere = np.split(other.look_up(Catenae.join(lists)).mi, ends[:-1])
    return [rho(each.mi, mi) for each, mi in zip(lists, elsewhere, strict=True)]


def agreements(
    pairs: Sequence[tuple[Constructicon, Constructicon]], top: int
) -> list[dict[str, Number]]:
    """ρ, as the mean of both directions, and Jaccard. Each sample's trees are walked once."""
    partners = defaultdict(list)
    for a, b in pairs:
        partners[a].append(b)
        partners[b].append(a)
    lists = {each: each.top(top) for each in partners}
    towards = {
        (other, each): value
        for each, own in partners.items()
        for other, value in zip(own, correlations([lists[o] for o in own], each), strict=True)
    }
    return [
        {"ρ": mean(towards[a, b], towards[b, a]), "Jaccard": jaccard(lists[a], lists[b])}
        for a, b in pairs
    ]


def against_input(
    sample: Constructicon, input: Constructicon, top: int, top_of_kind: int
) -> dict[str, Number]:
    ours, theirs = (
        [each.top(top), *(each.top(top_of_kind, kind) for kind in KINDS)]
        for each in (sample, input)
    )
    forward, backward = correlations(theirs, sample), correlations(ours, input)
    both = [mean(*pair) for pair in zip(forward, backward, strict=True)]
    return {
        "rho": both[0],
        "rho_input_to_sample": forward[0],
        "rho_sample_to_input": backward[0],
        "jaccard": jaccard(ours[0], theirs[0]),
        **{f"rho_{kind}": value for kind, value in zip(KINDS, both[1:], strict=True)},
        "catenae_in_input_list": len(theirs[0]),
        "catenae_in_sample_list": len(ours[0]),
    }
