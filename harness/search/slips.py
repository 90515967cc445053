"""What is legal in a request but most likely a slip, such as `upos=Verb`."""

from collections.abc import Iterator
from itertools import combinations

from ..base.options import did_you_mean
from .clauses import Block, HasDependent, Passes, Query, Test
from .nodes import Nodes


def likely_slips(query: Query, nodes: Nodes) -> Iterator[str]:
    """A message for each test whose values no word has, and for names that differ only in case."""
    names = {name for block in _blocks(query) for name in block.nodes}
    for first, second in combinations(sorted(names), 2):
        if first.lower() == second.lower():
            yield f"{first} and {second} name two different words. For one word, use one name."
    for test in _tests(query):
        known = nodes.values(test.feature).distinct.drop_null().to_pylist()
        if test.values and test.values.isdisjoint(known):
            values = sorted(test.values)
            alike = [each for each in known if each.lower() == values[0].lower()]
            hint = f" Did you mean {alike[0]}?" if alike else did_you_mean(values[0], known)
            why = f"no word has the {test.feature.name} {' or '.join(values)}.{hint}"
            yield test.feature.place.message(why)


def _blocks(query: Query) -> tuple[Block, ...]:
    return (query.pattern, *query.required, *query.forbidden)


def _tests(query: Query) -> Iterator[Test]:
    for block in _blocks(query):
        for clause in block.filters:
            if isinstance(clause, Passes):
                yield from (test for tests in clause.alternatives for test in tests)
            elif isinstance(clause, HasDependent):
                yield from clause.tests
