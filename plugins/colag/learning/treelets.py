"""What each Structural Triggers Learner may adopt from a sentence."""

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
    masks: Array
    ones: Array


class _Parses(NamedTuple):
    """All of the domain's, in order of sentence."""

    starts: Array
    trees: Array
    masks: Array
    ones: Array


def treelets_for(task: Task, strategy: Strategy) -> Treelets:
    domain, one_each = tables(), np.arange(len(task.sentences) + 1)
    if strategy in ("strong", "waiting"):
        # What all a sentence's grammars share is what all its trees do; with one, its signature.
        heeded = _tree_counts()[task.sentences] == 1 if strategy == "waiting" else True
        masks, ones = domain.set_mask[task.rows] * heeded, domain.set_ones[task.rows] * heeded
        return Treelets(one_each, masks, ones)
    parses = _parses()
    first, counts = parses.starts[task.sentences], np.diff(parses.starts)[task.sentences]
    owner = np.repeat(one_each[:-1], counts)
    chosen = np.arange(len(owner)) + (first - (counts.cumsum() - counts))[owner]
    possible = (parses.ones[chosen] ^ task.ones) & parses.masks[chosen] & task.known == 0
    owner, chosen = owner[possible], chosen[possible]
    if strategy != "random":
        trees = parses.trees[chosen]
        ranks = _movements()[trees] if strategy == "minimal chain" else _attachments(trees)
        best = ranks == np.minimum.reduceat(ranks, np.searchsorted(owner, one_each[:-1]))[owner]
        owner, chosen = owner[best], chosen[best]
    return Treelets(np.searchsorted(owner, one_each), parses.masks[chosen], parses.ones[chosen])


@cache
def _tree_counts() -> Array:
    return np.bincount(tables().tree_sentence)


@cache
def _parses() -> _Parses:
    """An inverted question has two: its signature with ItoC=1, and with QInv=1."""
    domain = tables()
    twofold = np.array([len(clause.needs()) > 1 for clause in all_clauses()])[domain.tree_clause]
    trees = np.concatenate([np.arange(len(twofold)), np.flatnonzero(twofold)])
    extra = np.append(twofold * BIT["ItoC"], np.full(twofold.sum(), BIT["QInv"])).astype(np.int16)
    order = np.argsort(domain.tree_sentence[trees], kind="stable")
    trees, extra = trees[order], extra[order]
    starts = np.append(0, np.bincount(domain.tree_sentence[trees]).cumsum())
    rows = domain.tree_set[trees]
    return _Parses(starts, trees, domain.set_mask[rows] | extra, domain.set_ones[rows] | extra)


@cache
def _movements() -> Array:
    """For each tree, its traces: of the topic, of V-to-I and of I-to-C."""
    counts = [bool(c.topic) + (c.finite == "raised verb") + c.inverted for c in all_clauses()]
    return np.asarray(np.array(counts)[tables().tree_clause])


@cache
def _known_attachments() -> Array:
    """-1 until a tree is first needed, since building them all takes seconds."""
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
