"""The method written as plainly as possible, to check the fast code against."""

import math
from collections import Counter
from itertools import combinations, product

import numpy as np
from hypothesis import strategies as st

import harness

DROPPED = {"discourse", "fixed", "flat", "list", "parataxis", "orphan", "goeswith", "reparandum"}
DROPPED |= {"punct", "dep"}


def treebank(trees):
    """A Treebank from lists of (form, upos, head, relation)."""
    rows = (
        "".join(f"{i}\t{f}\t_\t{u}\t_\t_\t{h}\t{r}\t_\t_\n" for i, (f, u, h, r) in enumerate(t, 1))
        for t in trees
    )
    return harness.parse_conllu("\n".join(rows))


def trees_of(treebank):
    heads = iter(treebank.words["head"].to_pylist())
    columns = zip(*map(treebank.split, ("form", "upos", "relation")), strict=True)
    return [[(f, u, next(heads), r) for f, u, r in zip(*c, strict=True)] for c in columns]


@st.composite
def tree(draw, longest=8):
    """A random tree, not always projective, over a vocabulary small enough for ties and repeats."""
    order = draw(st.permutations(range(1, draw(st.integers(1, longest)) + 1)))
    heads = {w: order[draw(st.integers(0, i - 1))] if i else 0 for i, w in enumerate(order)}
    forms = st.sampled_from(["a", "A", "b", "é", "dog"])
    tags = st.sampled_from(["NOUN"] * 4 + ["VERB"] * 4 + ["PUNCT"])
    relations = st.sampled_from(["obj"] * 4 + ["nmod:poss"] * 4 + ["flat:name"])
    return [(draw(forms), draw(tags), heads[w], draw(relations)) for w in sorted(heads)]


def connected_sets(tree, max_size=5, max_length=25):
    """Each connected set of kept words, as a tuple of their (form, _UPOS, @relation)."""

    def is_kept(word):
        _, upos, head, relation = tree[word - 1]
        return (
            upos != "PUNCT"
            and relation.split(":")[0] not in DROPPED
            and (not head or is_kept(head))
        )

    kept = [word for word in range(1, len(tree) + 1) if is_kept(word) and len(tree) <= max_length]
    for size in range(1, max_size + 1):
        for words in combinations(kept, size):
            if sum(tree[word - 1][2] in words for word in words) == size - 1:
                shown = (tree[word - 1] for word in words)
                yield tuple((f.lower(), f"_{u}", f"@{r}") for f, u, _, r in shown)


def spell(catena):
    return f"[{' '.join(catena)}]"


def constructicon(trees, frequency="sentences", **limits):
    """{spelling: (frequency, MI)} for every catena of two or more elements."""
    counts, singles, totals = Counter(), Counter(), Counter()
    for tree in trees:
        found = [c for words in connected_sets(tree, **limits) for c in product(*words)]
        totals.update(map(len, found))
        singles.update(catena[0] for catena in found if len(catena) == 1)
        counts.update(set(found) if frequency == "sentences" else found)
    return {
        spell(c): (
            f,
            f * math.log2(f / totals[len(c)] / math.prod(singles[x] / totals[1] for x in c)),
        )
        for c, f in counts.items()
        if len(c) > 1
    }


def space(trees, targets, dimensions):
    """Co-occurrences, PPMI and cosines, with dense matrices and a full SVD.

    Where singular values tie at the cut, no one space is right, so the cut must fall at a gap.
    """
    counts = np.zeros((len(targets), len(targets)))
    for tree in trees:
        held = {spell(c) for words in connected_sets(tree, 3) for c in product(*words)}
        present = [i for i, target in enumerate(targets) if target in held]
        counts[np.ix_(present, present)] += 1
    np.fill_diagonal(counts, 0)
    with np.errstate(all="ignore"):
        pmi = np.log2(counts * counts.sum() / np.outer(counts.sum(1), counts.sum(1)))
        ppmi = np.where(pmi > 0, pmi, 0)
        u, s, _ = np.linalg.svd(ppmi)
        assert s[dimensions - 1] - s[dimensions] > 1e-3
        vectors = (u * s)[:, :dimensions]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return counts, ppmi, vectors @ vectors.T


def minimal_pairs(trees, targets):
    pairs, targets = set(), set(targets)
    for words in {words for tree in trees for words in connected_sets(tree, 3)}:
        shown = {
            levels: spell(word[level] for word, level in zip(words, levels, strict=True))
            for levels in product(range(3), repeat=len(words))
        }
        for low, high in product(shown, shown):
            if low != high and all(map(int.__le__, low, high)):
                pairs.add((shown[low], shown[high]))
    return {pair for pair in pairs if targets.issuperset(pair)}
