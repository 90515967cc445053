"""The whole domain as arrays.

Each tree is built once, with the values that it needs, and not once for every grammar. The 142,000
sentences and trees belong to only a few thousand different sets of grammars, which are stored once.
"""

from collections import defaultdict
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from ..parameters import as_bits
from ..tokens import SPELLINGS
from .clauses import all_clauses
from .grammar_sets import IDS, Array, having_bits, pack, relevant_parameters, shared_values, unpack
from .structure import in_order, initial_tree, word_orders

SPELLING_BIT = {spelling: 1 << place for place, spelling in enumerate(SPELLINGS)}


class Tables(NamedTuple):
    sentence_text: Array
    """The bytes of a line `force<tab>pattern` for each sentence."""
    sentence_spellings: Array
    """The sum of `SPELLING_BIT` over the spellings in each sentence."""
    sentence_set: Array
    """The row of `sets` that lists the grammars with each sentence."""
    tree_sentence: Array
    tree_set: Array
    """For each tree, its sentence's id and its row of `sets`."""
    tree_clause: Array
    """A place in `all_clauses()`."""
    tree_order: Array
    """The bits of the word-order parameters that are 1."""
    sets: Array
    """Sets of grammars, as rows of bits."""
    set_mask: Array
    set_ones: Array
    """With `set_mask`, the values that all the set's grammars share."""
    set_relevant: Array
    """The bits of the parameters that are not irrelevant to the set's sentences."""
    language_size: Array
    """The number of sentences, by the grammar's place."""


class _Tree(NamedTuple):
    brackets: str
    sentence: str
    clause: int
    order: int
    grammars: int
    """A set of grammars, as one long integer."""


def generate() -> Tables:
    trees = sorted(_trees())
    grammars_of: dict[str, int] = defaultdict(int)
    for tree in trees:
        grammars_of[tree.sentence] |= tree.grammars
    sentences = {sentence: number for number, sentence in enumerate(sorted(grammars_of))}
    distinct = dict.fromkeys([*grammars_of.values(), *(tree.grammars for tree in trees)])
    row_of = {grammars: row for row, grammars in enumerate(distinct)}
    rows = b"".join(grammars.to_bytes(len(IDS) // 8, "little") for grammars in row_of)
    sets = np.frombuffer(rows, np.uint8).reshape(len(row_of), -1)
    sentence_set = np.array([row_of[grammars_of[each]] for each in sentences], np.int32)
    spellings = [sum(SPELLING_BIT[word] for word in each.split()[1:]) for each in sentences]
    mask, ones = shared_values(sets)
    return Tables(
        sentence_text=np.frombuffer("\n".join(sentences).encode(), np.uint8),
        sentence_spellings=np.array(spellings, np.int32),
        sentence_set=sentence_set,
        tree_sentence=np.array([sentences[tree.sentence] for tree in trees], np.int32),
        tree_set=np.array([row_of[tree.grammars] for tree in trees], np.int32),
        tree_clause=np.array([tree.clause for tree in trees], np.int16),
        tree_order=np.array([tree.order for tree in trees], np.int16),
        sets=sets,
        set_mask=mask,
        set_ones=ones,
        set_relevant=relevant_parameters(sets),
        language_size=count_by_grammar(sets, sentence_set),
    )


def count_by_grammar(sets: Array, rows: Array) -> Array:
    """For each grammar's place, how many of these rows of `sets` hold it. Rows may repeat."""
    distinct, counts = np.unique(rows, return_counts=True)
    members = unpack(sets[distinct])
    return np.asarray(np.einsum("r,rg->g", counts.astype(np.int32), members))


def _trees() -> list[_Tree]:
    @cache
    def having(mask: int, bits: int) -> int:
        return int.from_bytes(pack(having_bits(mask, bits)).tobytes(), "little")

    trees = []
    for number, clause in enumerate(all_clauses()):
        initial = initial_tree(clause)
        with_clause = reduce(or_, (having(*as_bits(values)) for values in clause.needs()))
        for order in word_orders(initial):
            tree = in_order(initial, order)
            mask, bits = as_bits(order)
            sentence = f"{clause.force}\t{tree.pattern()}"
            grammars = with_clause & having(mask, bits)
            trees.append(_Tree(tree.brackets(), sentence, number, bits, grammars))
    return trees
