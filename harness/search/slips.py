"""Tests that no word can pass. They are legal, but most are slips, such as `upos=Verb`."""

from collections.abc import Iterator

from ..base.options import did_you_mean
from .clauses import HasDependent, Passes, Query, Test
from .nodes import Nodes


def likely_slips(query: Query, nodes: Nodes) -> Iterator[str]:
    """A message for each test none of whose values occurs in the trees."""
    for test in _tests(query):
        known = nodes.values(test.feature).distinct.drop_null().to_pylist()
        if test.values and test.values.isdisjoint(known):
            values = sorted(test.values)
            alike = [each for each in known if each.lower() == values[0].lower()]
            hint = f" Did you mean {alike[0]}?" if alike else did_you_mean(values[0], known)
            why = f"no word has the {test.feature.name} {' or '.join(values)}.{hint}"
            yield test.feature.place.message(why)


def _tests(query: Query) -> Iterator[Test]:
    for block in (query.pattern, *query.required, *query.forbidden):
        for clause in block.filters:
            if isinstance(clause, Passes):
                yield from (test for tests in clause.alternatives for test in tests)
            elif isinstance(clause, HasDependent):
                yield from clause.tests
