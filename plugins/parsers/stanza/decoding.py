"""A short cut through Stanza's search for the best tree, which is otherwise 40% of parsing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root
from stanza.models.depparse import model


def best_heads(scores: NDArray[np.floating]) -> NDArray[np.integer]:
    """If each word's best head makes a tree, as it mostly does, no other tree can be better.

    `scores[word, head]` counts words from 1, with 0 for the root.
    """
    heads: NDArray[np.integer] = scores.argmax(axis=1)
    heads[0] = 0
    return heads if _is_tree(heads.tolist()) else np.asarray(chuliu_edmonds_one_root(scores))


def _is_tree(heads: Sequence[int]) -> bool:
    ancestors = heads
    for _ in range(len(heads).bit_length()):  # twice as far up each time
        ancestors = [ancestors[each] for each in ancestors]
    return heads.count(0) == 2 and not any(ancestors)


@contextmanager
def short_cut() -> Iterator[None]:
    model.chuliu_edmonds_one_root = best_heads
    try:
        yield
    finally:
        model.chuliu_edmonds_one_root = chuliu_edmonds_one_root
