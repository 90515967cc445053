"""Where a tree's words stand in the text of its sentence, so that both can show one match."""

import re
from collections.abc import Iterable
from itertools import groupby

import harness

Span = tuple[int, int]
"""The first character and the one after the last."""


def word_spans(text: str, tree: harness.Treebank) -> list[Span]:
    """For each word of a treebank of one sentence. Empty for one that the text does not show."""
    forms = tree.words["form"].to_pylist()
    tokens = tree.words["multiword"].to_pylist()
    spans: list[Span] = []
    while len(spans) < len(forms):
        place, start = len(spans), spans[-1][1] if spans else 0
        last, token, _ = tokens[place].split("\t") if tokens[place] else (place + 1, "", "")
        own = forms[place : int(last)]
        if token and token.lower() != "".join(own).lower():  # as `du` is of `de` and `le`
            spans += [_find(token, text, start)] * len(own)
        else:
            for form in own:
                spans.append(_find(form, text, spans[-1][1] if spans else 0))
    return spans


def overlap(first: Span, second: Span) -> bool:
    return max(first[0], second[0]) < min(first[1], second[1])


def pieces(text: str, marked: Iterable[Span]) -> list[tuple[str, bool]]:
    """The whole text in stretches, each with whether it is marked."""
    inside = {place for start, end in marked for place in range(start, end)}
    runs = groupby(enumerate(text), key=lambda each: each[0] in inside)
    return [("".join(character for _, character in run), is_marked) for is_marked, run in runs]


def _find(form: str, text: str, start: int) -> Span:
    found = re.compile(re.escape(form), re.IGNORECASE).search(text, start)
    return found.span() if found else (start, start)
