"""The best tree with one root, by the algorithm of Chu, Liu and Edmonds."""

import numpy as np
from numpy.typing import NDArray

from harness.helpers.compiling import cached_njit

_ROOT_COST = 1e6
"""Far above any score, so that the best tree has as few roots as it can: one."""


def best_heads(scores: NDArray[np.float32]) -> NDArray[np.int64]:
    """Each word's head, numbered from 0, for sentences of one length. A root is its own head.

    `scores[sentence, word, head]` is the worth of one arc.
    """
    heads: NDArray[np.int64] = scores.argmax(axis=2)
    length = heads.shape[1]
    ancestors = heads
    for _ in range(length.bit_length()):
        ancestors = np.take_along_axis(ancestors, ancestors, axis=1)
    has_root = (heads == np.arange(length)).any(axis=1)
    is_tree = has_root & (ancestors == ancestors[:, :1]).all(axis=1)
    for sentence in np.flatnonzero(~is_tree):
        heads[sentence] = _best_tree(scores[sentence])
    return heads


def _best_tree(scores: NDArray[np.float32]) -> NDArray[np.int64]:
    length = len(scores)
    # One more node stands above the root, and the others are for the cycles to come.
    worth = np.full((2 * length + 1, length + 1), -np.inf)
    worth[:length, :length] = scores
    worth[:length, length] = scores.diagonal() - _ROOT_COST
    dependent, head, cycle = np.full((3, len(worth)), -1)
    dependents = np.repeat(np.arange(len(worth)), length + 1).reshape(worth.shape)
    nodes = _contract(worth, dependents, np.arange(length + 1), dependent, head, cycle)
    _expand(nodes, dependent, head, cycle)
    return np.where(head[:length] == length, np.arange(length), head[:length])


@cached_njit()
def _contract(
    worth: NDArray[np.float64],
    dependents: NDArray[np.int64],
    outermost: NDArray[np.int64],
    dependent: NDArray[np.int64],
    head: NDArray[np.int64],
    cycle: NDArray[np.int64],
) -> int:
    """Give each node its best arc, and make a new node of each cycle. Returns the node count.

    `worth[node, word]` is for the best arc from that word into the node, and `dependents` has the
    word that this arc reaches. `outermost` is the largest node that each word is in. The chosen
    arcs go to `dependent` and `head`, and the cycle that each node becomes part of to `cycle`.
    """
    top = len(outermost) - 1
    node, nodes = 0, top + 1
    while node < nodes:
        best = top
        for word in range(top):
            if outermost[word] != node and worth[node, word] > worth[node, best]:
                best = word
        dependent[node], head[node] = dependents[node, best], best
        above = outermost[best]
        while above != node and head[above] >= 0:
            above = outermost[head[above]]
        if above == node:
            member = node
            while cycle[member] < 0:
                cycle[member] = nodes
                for word in range(top + 1):
                    # An arc into the cycle takes the place of the one that its member has now.
                    gain = worth[member, word] - worth[member, head[member]]
                    if gain > worth[nodes, word]:
                        worth[nodes, word], dependents[nodes, word] = gain, dependents[member, word]
                member = outermost[head[member]]
            for word in range(top):
                if cycle[outermost[word]] == nodes:
                    outermost[word] = nodes
            nodes += 1
        node += 2 if node + 1 == top else 1
    return nodes


@cached_njit()
def _expand(
    nodes: int, dependent: NDArray[np.int64], head: NDArray[np.int64], cycle: NDArray[np.int64]
) -> None:
    """From the outermost cycle inwards, hand the arc into each down to the word that it reaches."""
    for node in range(nodes - 1, len(head) // 2, -1):
        inner = dependent[node]
        while inner != node:
            dependent[inner], head[inner] = dependent[node], head[node]
            inner = cycle[inner]
