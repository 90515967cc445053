"""Finding a request's matches, a node at a time, and stopping one that would run away."""

from dataclasses import replace

import numpy as np

from ..base.errors import HarnessError
from ..catenae.rules import Rules
from .clauses import Block, Distance, Edge, Link, Query
from .filters import allowed_by
from .joins import Join, Partial
from .nodes import Nodes, Numbers
from .values import Mask

# Each limit is the greater of a fixed number and one for each node of the treebank.
_MOST_MATCHES, _MATCHES_A_NODE = 3_000_000, 2
_MOST_TRIES, _TRIES_A_NODE = 50_000_000, 30


def find_matches(query: Query, nodes: Nodes, rules: Rules) -> Partial:
    """In the order of the treebank. `rules` say which words count for a catena."""
    matcher = _Matcher(query, nodes, rules)
    sentences = np.flatnonzero(nodes.is_parsed).astype(np.int32)
    found = matcher.extend(Partial(sentences, sentences, {}), query.pattern, is_pattern=True)
    for block in query.required:
        found = found.take(np.flatnonzero(matcher.satisfying(found, block)))
    for block in query.forbidden:
        found = found.take(np.flatnonzero(~matcher.satisfying(found, block)))
    # `lexsort` goes by the last column first.
    columns = [found.bound[name] for name in reversed(query.pattern.nodes)]
    return found.take(np.lexsort(columns)) if columns else found


class _Matcher:
    def __init__(self, query: Query, nodes: Nodes, rules: Rules) -> None:
        self.query, self.nodes, self.rules = query, nodes, rules
        self.most_matches = max(_MOST_MATCHES, _MATCHES_A_NODE * len(nodes))
        self.tries_left = max(_MOST_TRIES, _TRIES_A_NODE * len(nodes))

    def satisfying(self, matches: Partial, block: Block) -> Mask:
        """Whether each match can be extended by a `with` or `without`."""
        numbered = replace(matches, origin=np.arange(len(matches), dtype=np.int32))
        satisfies = np.zeros(len(matches), bool)
        satisfies[self.extend(numbered, block).origin] = True
        return satisfies

    def extend(self, partial: Partial, block: Block, is_pattern: bool = False) -> Partial:
        """Every way to give the block's nodes to each partial match."""
        allowed = self._allowed(block)
        for name in allowed.keys() & partial.bound.keys():
            partial = partial.take(np.flatnonzero(allowed[name].take(partial.bound[name])))
        waiting = {name: np.flatnonzero(allowed[name]).astype(np.int32) for name in block.nodes}
        if is_pattern and waiting:
            name = min(waiting, key=lambda name: len(waiting[name]))
            partial = self._first(name, waiting.pop(name))
        if links := [link for link in block.links if partial.bound.keys() >= set(link.nodes)]:
            partial = Join(self.nodes, partial).kept(links)
        while waiting:
            name = min(waiting, key=lambda n: (_looseness(n, block, partial), len(waiting[n])))
            partial = self._add(partial, name, waiting.pop(name), block)
        return partial

    def _allowed(self, block: Block) -> dict[str, Mask]:
        """The nodes that each name may stand for, by what the block says of it alone."""
        allowed = {name: np.ones(len(self.nodes), bool) for name in block.nodes}
        for clause in block.filters:
            mask = allowed_by(clause, self.nodes, self.rules)
            allowed[clause.node] = mask & allowed.get(clause.node, True)
        return allowed

    def _first(self, name: str, candidates: Numbers) -> Partial:
        sentence = self.nodes.sentence.take(candidates)
        partial = Partial(sentence, sentence, {name: candidates})
        return partial.take(np.flatnonzero(self.nodes.is_parsed.take(sentence)))

    def _add(self, partial: Partial, name: str, candidates: Numbers, block: Block) -> Partial:
        links = _links_completed_by(name, block, partial)
        key = _tightest(name, links)
        self.tries_left -= self._tries(partial, name, candidates, key)
        if self.tries_left >= 0:
            join = Join(self.nodes, partial)
            longer = join.extended(name, candidates, key, links, self.most_matches + 1)
            if len(longer) <= self.most_matches:
                return longer
        raise HarnessError(
            f"{self.query.source}: there are too many ways to choose {name} and the nodes "
            f"before it ({', '.join(partial.bound)}). Tie them together with edges, or give "
            "them features."
        )

    def _tries(self, partial: Partial, name: str, candidates: Numbers, key: Link | None) -> int:
        """At most how many pairs the join will look at."""
        if key is None:
            in_sentence = np.bincount(
                self.nodes.sentence.take(candidates), minlength=len(self.nodes.anchors)
            )
            return int(in_sentence.take(partial.sentence).sum())
        if _is_dependent(name, key):
            return int(self.nodes.dependents.take(partial.bound[key.nodes[0]]).sum(dtype=np.int64))
        return len(partial)


def _links_completed_by(name: str, block: Block, partial: Partial) -> list[Link]:
    return [link for link in block.links if set(link.nodes) - partial.bound.keys() == {name}]


def _tightest(name: str, links: list[Link]) -> Link | None:
    """The link that leaves the fewest places for a node, if any narrows it down in advance."""
    keys = [link for link in links if _is_key(link)]
    return min(keys, key=lambda link: _is_dependent(name, link), default=None)


def _is_key(link: Link) -> bool:
    is_offset = isinstance(link, Distance) and link.is_signed and link.operator == "="
    return (is_offset or isinstance(link, Edge)) and len(set(link.nodes)) == 2


def _is_dependent(name: str, link: Link) -> bool:
    return isinstance(link, Edge) and link.nodes[1] == name


def _looseness(name: str, block: Block, partial: Partial) -> int:
    """0 if the nodes so far leave it one place, 1 if it hangs from one of them, and else 2."""
    key = _tightest(name, _links_completed_by(name, block, partial))
    if key is None:
        return 2
    return 1 if _is_dependent(name, key) else 0
