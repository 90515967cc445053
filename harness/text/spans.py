"""Where a tree's words stand in the text of its sentence."""

from collections.abc import Sequence
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    """The place after its last character."""


def word_spans(text: str, forms: Sequence[str], multiwords: Sequence[str]) -> list[Span]:
    """Where each word of a sentence stands in its text, given those two columns of a treebank.

    Letter case is ignored. Words that are fused, as `de` and `le` are in `du`, share a span.
    A word that the text does not show has an empty one.
    """
    text = _folded(text)
    spans: list[Span] = []
    while len(spans) < len(forms):
        place = len(spans)
        written, words = forms[place], 1
        if multiwords[place]:
            last, token, _ = multiwords[place].split("\t")
            parts = forms[place : int(last)]
            if _folded(token) != _folded("".join(parts)):
                written, words = token, len(parts)
        read = spans[-1].end if spans else 0
        start = text.find(_folded(written), read)
        span = Span(read, read) if start < 0 else Span(start, start + len(written))
        spans += [span] * words
    return spans


def _folded(text: str) -> str:
    """In lower case, letter for letter: `str.lower` makes two of İ, and has two forms of Σ."""
    return text.replace("İ", "i").lower().replace("ς", "\N{GREEK SMALL LETTER SIGMA}")
