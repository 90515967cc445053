"""What each Structural Triggers Learner may adopt from a sentence.

A treelet is the values that a parse uses: `mask` has the bits of their parameters, and `ones` the
bits of those that are 1.
"""

from functools import cache, reduce
from typing import Literal, NamedTuple

import numpy as np

from ..domain import Derivation
from ..generator.clauses import all_clauses
from ..generator.grammar_sets import Array
from ..generator.loading import tables
from ..parameters import BIT
from ..tree import Node
from .task import Task

Strategy = Literal["strong", "waiting", "random", "minimal chain", "local attachment"]


class Treelets(NamedTuple):
    """Each sentence's choices of values to adopt. It has at least one, which may be empty."""

    starts: Array
    """Where each sentence's begin in `masks` and `ones`, and where the last one's end."""
    masks: Array
    ones: Array


class _Parses(NamedTuple):
    """All of the domain's, in order of sentence."""

    starts: Array
    trees: Array
    masks: Array
    ones: Array


def treelets_for(task: Task, strategy: Strategy) -> Treelets:
    if strategy in ("strong", "waiting"):
        return _shared_by_all_trees(task, only_if_one_tree=strategy == "waiting")
    parses = _parses()
    owners, chosen = _parses_of(task.sentences)
    # A parse must agree with the values that the learner is told.
    possible = ((parses.ones[chosen] ^ task.ones) & parses.masks[chosen] & task.known) == 0
    owners, chosen = owners[possible], chosen[possible]
    if strategy != "random":
        trees = parses.trees[chosen]
        ranks = _movements()[trees] if strategy == "minimal chain" else _attachments(trees)
        lowest = np.minimum.reduceat(ranks, _starts(owners)[:-1])
        best = ranks == lowest[owners]
        owners, chosen = owners[best], chosen[best]
    return Treelets(_starts(owners), parses.masks[chosen], parses.ones[chosen])


def _shared_by_all_trees(task: Task, only_if_one_tree: bool) -> Treelets:
    """One for each sentence. What all its trees use is what all its grammars share."""
    masks, ones = tables().set_mask[task.rows], tables().set_ones[task.rows]
    if only_if_one_tree:
        ambiguous = _tree_counts()[task.sentences] > 1
        masks[ambiguous] = ones[ambiguous] = 0
    return Treelets(np.arange(len(task.sentences) + 1), masks, ones)


def _parses_of(sentences: Array) -> tuple[Array, Array]:
    """For each parse of these sentences: its owner's index in them, and its place in `_parses`."""
    starts = _parses().starts
    counts = np.diff(starts)[sentences]
    owners = np.repeat(np.arange(len(sentences)), counts)
    within_owner = np.arange(len(owners)) - _starts(owners)[owners]
    return owners, starts[sentences][owners] + within_owner


def _starts(owners: Array) -> Array:
    """For sorted owners such as 0 0 1 2 2, where each begins and the last ends: 0 2 3 5."""
    return np.append(0, np.bincount(owners).cumsum())


@cache
def _tree_counts() -> Array:
    return np.bincount(tables().tree_sentence)


@cache
def _parses() -> _Parses:
    """A tree is one parse. An inverted question is two: one uses ItoC=1, and the other QInv=1."""
    domain = tables()
    is_twofold = np.array([len(clause.needs()) > 1 for clause in all_clauses()])[domain.tree_clause]
    twofold = np.flatnonzero(is_twofold)
    trees = np.append(np.arange(len(is_twofold)), twofold)
    also_used = np.zeros(len(trees), np.int16)
    also_used[twofold] = BIT["ItoC"]
    also_used[len(is_twofold) :] = BIT["QInv"]
    order = np.argsort(domain.tree_sentence[trees], kind="stable")
    trees, also_used = trees[order], also_used[order]
    rows = domain.tree_set[trees]
    return _Parses(
        starts=_starts(domain.tree_sentence[trees]),
        trees=trees,
        masks=domain.set_mask[rows] | also_used,
        ones=domain.set_ones[rows] | also_used,
    )


@cache
def _movements() -> Array:
    """For each tree, its traces: of the topic, of V-to-I and of I-to-C."""
    counts = [
        sum([clause.topic != "", clause.finite == "raised verb", clause.inverted])
        for clause in all_clauses()
    ]
    return np.asarray(np.array(counts)[tables().tree_clause])


@cache
def _known_attachments() -> Array:
    """Each tree's `_closings`, or -1 until it is needed, since building them all takes seconds.

    A sentence's only tree has no rival, so it gets 0.
    """
    return np.where(_tree_counts()[tables().tree_sentence] > 1, -1, 0)


def _attachments(trees: Array) -> Array:
    known = _known_attachments()
    for tree in set(trees[known[trees] < 0].tolist()):
        known[tree] = _closings(Derivation(tree).tree)
    return np.asarray(known[trees])


def _closings(tree: Node) -> int:
    """How many nodes close between each word and the next, as the digits of one number."""
    digits: list[int] = []

    def read(node: Node) -> None:
        earlier = len(digits)
        for child in node.children:
            if child.children:
                read(child)
            elif child.is_audible:
                digits.append(0)
        if len(digits) > earlier:  # it closes after the last word so far
            digits[-1] += 1

    read(tree)
    return reduce(lambda number, digit: 16 * number + digit, digits[:-1], 0)
