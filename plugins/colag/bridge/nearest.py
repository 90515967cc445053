"""The grammars nearest to a sample, and how they differ from the target."""

from collections.abc import Sequence

import numpy as np

from ..domain import count_licensed
from ..generator.grammar_sets import IDS
from ..generator.loading import sentence_lines, tables
from ..parameters import NAMES, differences, values_of

_LISTED = 6


def nearest_grammars(sentences: Sequence[int]) -> list[int]:
    """All grammars under which these sentences of the domain, repeats included, are likeliest.

    A speaker draws evenly from its language and, at whatever rate fits best, evenly from the rest
    of the domain. So a few errors do not favour a superset, nor a small sample a subset.
    """
    from scipy.special import xlogy

    total, size = len(sentences), tables().language_size
    inside = count_licensed(np.array(sentences))
    outside, others = total - inside, len(sentence_lines()) - size
    likelihood = xlogy(inside, inside / total / size) + xlogy(outside, outside / total / others)
    return list(IDS[likelihood == likelihood.max()].tolist())


def shares_of_one(grammars: Sequence[int]) -> dict[str, float]:
    """For each parameter, the share of the grammars that have value 1."""
    values = [values_of(grammar) for grammar in grammars]
    return {name: sum(own[name] for own in values) / len(values) for name in NAMES}


def fewest_differences(grammars: Sequence[int], target: int) -> list[str]:
    """As in `WHM=0`, the values in which the one that is most like the target differs from it."""
    fewest = min((differences(values_of(each), values_of(target)) for each in grammars), key=len)
    return [f"{name}={value}" for name, value in fewest.items()]


def in_brief(grammars: Sequence[int]) -> str:
    listed = ", ".join(map(str, grammars[:_LISTED]))
    return f"{listed} and {len(grammars) - _LISTED} more" if len(grammars) > _LISTED else listed
