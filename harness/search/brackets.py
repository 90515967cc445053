"""A catena in brackets, as a request."""

import re
from itertools import combinations

from ..catenae.rules import MAX_CATENA_SIZE
from ..catenae.spelling import elements_of
from .clauses import Block, Connected, Distance, IsElement, Query
from .places import Place


def read_catena(text: str, source: str) -> Query:
    """The nodes are W1, W2 and so on. They stand in that order, and are one piece of the tree."""
    if not text.endswith("]"):
        raise Place(source, text, len(text)).error(
            "a catena ends with ]. Write it like [the _NOUN]."
        )
    if test := re.match(r"\[\s*\w+\s*(=|<>)", text):
        raise Place(source, text, test.start(1)).error(
            "brackets alone hold a catena, like [the _NOUN]. Test a feature as in "
            "pattern { X [upos=NOUN] }."
        )
    elements = elements_of(text)
    if not 1 <= len(elements) <= MAX_CATENA_SIZE:
        raise Place(source, text, 1).error(f"give a catena of 1 to {MAX_CATENA_SIZE} elements.")
    pattern = Block(nodes=[f"W{number}" for number in range(1, len(elements) + 1)])
    pattern.filters += map(IsElement, pattern.nodes, elements)
    pattern.links += (Distance(pair, ">", 0) for pair in combinations(pattern.nodes, 2))
    if len(elements) > 1:
        pattern.links.append(Connected(tuple(pattern.nodes)))
    return Query(source, pattern)
