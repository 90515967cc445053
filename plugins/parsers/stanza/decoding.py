"""Short cuts through Stanza's search for the best tree, which is otherwise 40% of parsing.

They stand in for two private functions, so they are first held to those on a known sentence. If
a release of Stanza lacks or changes them, it does its own search.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from inspect import signature
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

_MOST_WORDS_REPAIRED = 60
_REPAIR_PARAMETERS = ["scores", "label_log_probs", "tree", "vocab", "max_iterations"]

Scores = NDArray[np.floating]
"""`scores[word, head]` counts words from 1, with 0 for the root."""


@contextmanager
def short_cuts() -> Iterator[None]:
    module = _familiar_module()
    if module is None:
        yield
        return
    search = partial(best_heads, module.chuliu_edmonds_one_root)
    repair = partial(_repaired_if_short, module.resolve_head_constraint_violations)
    with patch.multiple(
        module, chuliu_edmonds_one_root=search, resolve_head_constraint_violations=repair
    ):
        yield


def best_heads(search: Callable[[Scores], Any], scores: Scores) -> NDArray[np.integer]:
    """If each word's best head makes a tree, as it mostly does, no other tree can be better."""
    heads: NDArray[np.integer] = scores.argmax(axis=1)
    heads[0] = 0
    return heads if _is_tree(heads.tolist()) else np.asarray(search(scores))


def _is_tree(heads: Sequence[int]) -> bool:
    ancestors = heads
    for _ in range(len(heads).bit_length()):  # twice as far up each time
        ancestors = [ancestors[each] for each in ancestors]
    has_one_root = heads[1:].count(0) == 1
    return has_one_root and not any(ancestors)


def _repaired_if_short(
    repair: Callable[..., Any], scores: Scores, relation_scores: Any, heads: Any, *rest: Any
) -> Any:
    """Stanza searches anew for each surplus subject or object: minutes, on a long stammer."""
    if len(heads) - 1 <= _MOST_WORDS_REPAIRED:
        return repair(scores, relation_scores, heads, *rest)
    return heads, _best_relations(relation_scores, heads)


def _best_relations(relation_scores: Any, heads: Any) -> list[int]:
    return list(relation_scores[np.arange(1, len(heads)), heads[1:]].argmax(axis=1).tolist())


def _familiar_module() -> Any:
    """Stanza's module, if its two functions are there and answer as we expect."""
    heads = np.array([0, 2, 0, 2, 3])
    scores = np.log(np.eye(len(heads))[heads] + 0.01)
    relation_scores = np.log(np.random.default_rng(0).dirichlet(np.ones(7), scores.shape))
    nothing_to_repair = SimpleNamespace(unmap=lambda numbers: ["dep"] * len(numbers))
    try:
        module = import_module("stanza.models.depparse.model")
        search, repair = module.chuliu_edmonds_one_root, module.resolve_head_constraint_violations
        if len(signature(search).parameters) != 1:
            return None
        if list(signature(repair).parameters) != _REPAIR_PARAMETERS:
            return None
        repaired, relations = repair(scores, relation_scores, heads, nothing_to_repair)
        same_heads = list(search(scores)[1:]) == list(repaired[1:]) == list(heads[1:])
        same_relations = list(relations) == _best_relations(relation_scores, heads)
    except Exception:  # changed code can fail in any way
        return None
    return module if same_heads and same_relations else None
