"""Short cuts through Stanza's search for the best tree, which is otherwise 40% of parsing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root
from stanza.models.depparse import model
from stanza.models.depparse.head_constraints import resolve_head_constraint_violations

_MOST_WORDS_REPAIRED = 60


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


def _repaired(scores: Any, relation_scores: Any, heads: Any, vocabulary: Any) -> Any:
    """Stanza searches anew for each surplus subject or object: minutes, on a long stammer."""
    if len(heads) - 1 <= _MOST_WORDS_REPAIRED:
        return resolve_head_constraint_violations(scores, relation_scores, heads, vocabulary)
    return heads, relation_scores[np.arange(1, len(heads)), heads[1:]].argmax(axis=1).tolist()


@contextmanager
def short_cuts() -> Iterator[None]:
    model.chuliu_edmonds_one_root = best_heads
    model.resolve_head_constraint_violations = _repaired
    try:
        yield
    finally:
        model.chuliu_edmonds_one_root = chuliu_edmonds_one_root
        model.resolve_head_constraint_violations = resolve_head_constraint_violations
