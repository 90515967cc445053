"""What a search found, and ways to look at it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..text.treebank import Treebank
from .clauses import LABEL, LABEL_PARTS, Block, Feature
from .joins import Partial
from .nodes import Nodes
from .places import Place

UNDEFINED = "__undefined__"
_OF_AN_EDGE = {"label": LABEL, **LABEL_PARTS}
_LINES_AT_ONCE = 2_000


@dataclass(frozen=True)
class Line:
    """One match in its sentence. As a string, it has the matched words in brackets."""

    sentence: int
    """Its index in the treebank, from 0."""
    forms: list[str]
    """The sentence's words."""
    positions: dict[str, int]
    """For each node of the pattern, its word's position from 1, or 0 for the anchor."""

    def __str__(self) -> str:
        marked = set(self.positions.values())
        numbered = enumerate(self.forms, 1)
        return " ".join(f"[{form}]" if position in marked else form for position, form in numbered)


class Matches:
    """The matches of a request in a treebank, in its order. `len` gives their number."""

    def __init__(self, found: Partial, pattern: Block, nodes: Nodes) -> None:
        self._found, self._pattern, self._nodes = found, pattern, nodes

    def __len__(self) -> int:
        return len(self._found)

    def __repr__(self) -> str:
        return f"<{len(self):,} matches in {len(self.sentences):,} sentences>"

    @property
    def treebank(self) -> Treebank:
        """All the trees that were searched."""
        return self._nodes.treebank

    @cached_property
    def sentence_of(self) -> NDArray[np.int64]:
        """For each match, the index of its sentence."""
        return self._found.sentence.astype(np.int64)

    @cached_property
    def sentences(self) -> NDArray[np.int64]:
        """The indices of the sentences that have a match, in order."""
        return self.sentence_of.compress(np.diff(self.sentence_of, prepend=-1) != 0)

    @cached_property
    def words(self) -> dict[str, NDArray[np.int64]]:
        """For each node's name, each match's index into `treebank.words`. The anchor's is -1."""
        bound = self._found.bound
        return {name: self._nodes.word_indices(bound[name]) for name in self._pattern.nodes}

    def values(self, key: str) -> list[str]:
        """Each match's value for a key such as `V.form`, `V.Tense`, `e.label` or `V#S#O`."""
        if "#" in key:
            return self._orders([self._node(name.strip(), key) for name in key.split("#")])
        owner, _, name = key.strip().partition(".")
        place = Place("The key", key, len(owner) + 1)
        edge = self._pattern.edges.get(owner)
        if edge and name in _OF_AN_EDGE:  # which are kept on its dependent
            owner, name = edge.nodes[1], _OF_AN_EDGE[name]
        elif edge or not name.isidentifier():
            raise place.error("this is not covered. Give a key like X.form, e.label or X#Y.")
        bound = self._found.bound[self._node(owner, key)]
        values = self._nodes.values(Feature(name, place))
        return list(values.distinct.fill_null(UNDEFINED).take(values.codes[bound]).to_pylist())

    def cluster(self, key: str) -> Counter[str]:
        """How many matches have each value of a key, as in `values`. The commonest come first."""
        return Counter(dict(Counter(self.values(key)).most_common()))

    def concordance(self, limit: int | None = None) -> list[Line]:
        """A `Line` for each match, or for the first `limit` of them."""
        return list(islice(self.lines(), limit))

    def lines(self) -> Iterator[Line]:
        """The concordance, a line at a time."""
        for first in range(0, len(self), _LINES_AT_ONCE):
            part = slice(first, first + _LINES_AT_ONCE)
            sentences = self.sentence_of[part]
            anchors = self._nodes.anchors[sentences]
            positions = {
                name: (self._found.bound[name][part] - anchors).tolist()
                for name in self._pattern.nodes
            }
            for row, forms in enumerate(self._nodes.forms_of(sentences)):
                at = {name: column[row] for name, column in positions.items()}
                yield Line(int(sentences[row]), forms, at)

    def _orders(self, names: list[str]) -> list[str]:
        orders = np.argsort([self._found.bound[name] for name in names], axis=0, kind="stable")
        return [" << ".join(names[each] for each in order) for order in orders.T.tolist()]

    def _node(self, name: str, key: str) -> str:
        if name not in self._pattern.nodes:
            raise Place("The key", key, key.find(name)).error(
                f"the pattern has no node {name}. Its nodes are {', '.join(self._pattern.nodes)}."
            )
        return name
