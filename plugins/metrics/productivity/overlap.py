"""Counting determiner–noun pairs."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from harness import Mean, Numbers, Treebank, Undefined

Classes = Sequence[Sequence[str]]


def marks_number(trees: Treebank) -> bool:
    return bool((_nouns(trees) & _where(trees, "feats", lambda feats: "Number=" in feats)).any())


def class_shares(trees: Treebank, classes: Classes) -> list[float]:
    """Each class's share of all determiners."""
    total = max(1, int(_determiners(trees).sum()))
    return [int(_members(trees, forms).sum()) / total for forms in classes]


def overlap(trees: Treebank, classes: Classes, singular_only: bool) -> Numbers:
    counted = _nouns(trees)
    if singular_only:
        counted &= _where(trees, "feats", lambda feats: "Number=Sing" in feats.split("|"))
    codes, forms = trees.column("form")
    numbers: dict[str, int] = {}
    noun_of = np.array([numbers.setdefault(form.lower(), len(numbers)) for form in forms], int)
    heads = (trees.parents[_members(trees, each)] for each in classes)
    first, second = (
        np.bincount(noun_of[codes[each[counted[each]]]], minlength=len(numbers)) for each in heads
    )
    frequency = (first + second)[first + second > 0]
    sizes = {"nouns": len(frequency), "determiner_noun_pairs": int(frequency.sum())}
    if not len(frequency):
        reason = Undefined("the sample has no noun with one of these determiners")
        return {"overlap": reason, "expected_overlap": reason, **sizes}
    share = first.sum() / frequency.sum()
    return {
        "overlap": Mean.of_share(int(((first > 0) & (second > 0)).sum()), len(frequency)),
        # A noun misses a class only if all its independent draws fall in the other.
        "expected_overlap": Mean.of(1 - share**frequency - (1 - share) ** frequency),
        **sizes,
    }


def _where(trees: Treebank, name: str, holds: Callable[[str], bool]) -> NDArray[np.bool_]:
    column = trees.column(name)
    return column.where([holds(value) for value in column.values])


def _nouns(trees: Treebank) -> NDArray[np.bool_]:
    return _where(trees, "upos", lambda upos: upos.upper() == "NOUN")


def _determiners(trees: Treebank) -> NDArray[np.bool_]:
    return _where(trees, "relation", lambda relation: relation.lower().partition(":")[0] == "det")


def _members(trees: Treebank, forms: Sequence[str]) -> NDArray[np.bool_]:
    return _determiners(trees) & _where(trees, "form", lambda form: form.lower() in forms)
