"""Marking stretches of a sentence's text, so that it and its tree can show one match."""

from collections.abc import Iterable
from itertools import groupby

import harness
from harness.helpers.text import word_spans

Span = tuple[int, int]
"""The first character and the one after the last."""


def spans_in(text: str, tree: harness.Treebank) -> list[Span]:
    """For each word of a treebank of one sentence."""
    forms, multiwords = tree.words["form"].to_pylist(), tree.words["multiword"].to_pylist()
    return list(word_spans(text, forms, multiwords))


def overlap(first: Span, second: Span) -> bool:
    return max(first[0], second[0]) < min(first[1], second[1])


def pieces(text: str, marked: Iterable[Span]) -> list[tuple[str, bool]]:
    """The whole text in stretches, each with whether it is marked."""
    inside = {place for start, end in marked for place in range(start, end)}
    runs = groupby(enumerate(text), key=lambda each: each[0] in inside)
    return [("".join(character for _, character in run), is_marked) for is_marked, run in runs]
