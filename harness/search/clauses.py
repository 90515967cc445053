"""A request once it is read: blocks of clauses about named nodes."""

from dataclasses import dataclass, field

from .places import Place

LABEL = "edge label"
"""The feature that holds the label of the edge to a word. No user's feature has a space in it."""
LABEL_PARTS = {"1": "edge type", "2": "edge subtype", "deep": "edge deep"}
"""The features that hold the parts of that label, by the names that Grew gives them."""


@dataclass(frozen=True)
class Feature:
    name: str
    place: Place


@dataclass(frozen=True)
class Test:
    """With neither `values` nor `regex`, any value will do."""

    feature: Feature
    values: frozenset[str] | None = None
    regex: str | None = None
    """For RE2."""
    differs: bool = False
    """The feature must be there, with another value."""
    absent: bool = False


@dataclass(frozen=True)
class Passes:
    """The node passes every test of at least one of the alternatives."""

    node: str
    alternatives: list[list[Test]]


@dataclass(frozen=True)
class HasDependent:
    """Some word that passes the tests hangs from the node."""

    node: str
    tests: list[Test]


@dataclass(frozen=True)
class IsElement:
    """The node is a word that counts for catenae, and can be spelled so."""

    node: str
    element: str


Filter = Passes | HasDependent | IsElement
"""A clause about one node."""


@dataclass(frozen=True)
class Link:
    """A clause about several nodes."""

    nodes: tuple[str, ...]


class Edge(Link):
    """The first node is the head of the second."""


class Dominates(Link):
    """The first node is above the second."""


class Between(Link):
    """The first node stands between the other two."""


class Crosses(Link):
    """The edge between the first two nodes crosses that between the last two."""


class Connected(Link):
    """The nodes are one piece of the tree."""


@dataclass(frozen=True)
class Distance(Link):
    """Compares the second node's position, less the first's, with a number."""

    operator: str
    number: int
    is_signed: bool = True


@dataclass(frozen=True)
class Agrees(Link):
    """Each of two nodes has its feature, and the values are the same or else differ."""

    features: tuple[Feature, Feature]
    differs: bool


@dataclass
class Block:
    """What stands between one pair of braces."""

    nodes: list[str] = field(default_factory=list)
    """Those that it brings in. A `with` or `without` may also use the pattern's."""
    filters: list[Filter] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    edges: dict[str, Edge] = field(default_factory=dict)
    """Those that have names."""


@dataclass
class Query:
    source: str
    """What to call it in an error."""
    pattern: Block
    required: list[Block] = field(default_factory=list)
    forbidden: list[Block] = field(default_factory=list)
