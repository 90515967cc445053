"""Which nodes a clause about one node allows. Each test is made once for each distinct value."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..catenae.rules import Rules
from ..catenae.spelling import level_of, spell
from .clauses import Filter, HasDependent, Passes, Test
from .nodes import Nodes
from .values import Mask


def allowed_by(clause: Filter, nodes: Nodes, rules: Rules) -> Mask:
    if isinstance(clause, Passes):
        return reduce(np.logical_or, (_passing_all(tests, nodes) for tests in clause.alternatives))
    if isinstance(clause, HasDependent):
        has_one = np.zeros(len(nodes), bool)
        has_one[nodes.head[_passing_all(clause.tests, nodes)]] = True
        return has_one
    level = level_of(clause.element)
    values = nodes.column(("form", "upos", "relation")[level])
    spelled = values.rewritten(lambda value: spell(level, value)).distinct
    return values.where(_as_mask(pc.equal(spelled, clause.element))) & nodes.counted(rules)


def _passing_all(tests: list[Test], nodes: Nodes) -> Mask:
    passing = np.ones(len(nodes), bool)
    for test in tests:
        values = nodes.values(test.feature)
        passing &= values.where(_passing(test, values.distinct))
    return passing


def _passing(test: Test, values: pa.Array) -> Mask:
    is_defined = _as_mask(values.is_valid())
    if test.absent:
        return ~is_defined
    if test.regex is not None:
        agrees = _as_mask(pc.match_substring_regex(values, test.regex))
    elif test.values is not None:
        agrees = _as_mask(pc.is_in(values, pa.array(list(test.values), values.type)))
    else:
        agrees = is_defined
    return is_defined & ~agrees if test.differs else agrees


def _as_mask(answers: pa.Array) -> Mask:
    return np.asarray(answers.fill_null(False).to_numpy(zero_copy_only=False))
