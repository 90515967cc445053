"""From the text of a Grew request to its clauses."""

import re
from dataclasses import replace
from typing import Any

from lark import Token

from ..base.errors import HarnessError
from . import regexes
from .clauses import (
    LABEL,
    LABEL_PARTS,
    Agrees,
    Between,
    Block,
    Crosses,
    Distance,
    Dominates,
    Edge,
    Feature,
    HasDependent,
    Passes,
    Query,
    Test,
)
from .grammar import blocks_of
from .places import Place

MOST_NODES = 20
"""In the pattern, or in one `with` or `without`."""
MOST_PARTS = 500
"""Clauses and feature tests, in the whole request."""

_ORDERS = {"<": ("=", 1), ">": ("=", -1), "<<": (">", 0), ">>": ("<", 0)}
"""What each operator says of the second node's position, less the first's."""
_NOT_COVERED = ("textform", "wordform", "__id__", "__RAW_MISC__")
_Syntax = Any
"""A tree of lark's, whose children are as the grammar's rule of that name gives them."""


def read_grew(text: str, source: str) -> Query:
    """`source` names the request in any error."""
    start = Place(source, text)
    blocks: list[_Syntax] = blocks_of(start)
    parts = (each for block in blocks for each in block.iter_subtrees() if each.data != "value")
    if sum(1 for _ in parts) > MOST_PARTS:
        raise HarnessError(f"{source}: more than {MOST_PARTS} clauses and tests. Split it up.")

    def clauses_of(kind: str) -> list[list[_Syntax]]:
        return [block.children[1:] for block in blocks if block.children[0] == kind]

    united = [clause for clauses in clauses_of("pattern") for clause in clauses]
    pattern = _BlockReader(start, Block()).read(united)
    return Query(
        source,
        pattern,
        required=[_BlockReader(start, pattern).read(each) for each in clauses_of("with")],
        forbidden=[_BlockReader(start, pattern).read(each) for each in clauses_of("without")],
    )


class _BlockReader:
    """Has a method for each kind of clause in the grammar, under the same name."""

    def __init__(self, start: Place, outer: Block) -> None:
        self.start, self.outer, self.block = start, outer, Block()

    def read(self, clauses: list[_Syntax]) -> Block:
        # A constraint may stand before the clauses that bring in its nodes and edges.
        for clause in clauses:
            for name in _nodes_brought_in(clause):
                self._bring_in(name)
        named_edges_first = sorted(clauses, key=lambda clause: clause.data != "named_edge")
        for clause in named_edges_first:
            getattr(self, clause.data)(*clause.children)
        return self.block

    def node(self, name: Token, *alternatives: _Syntax) -> None:
        tests = [[self._test(test) for test in each.children] for each in alternatives]
        self.block.filters.append(Passes(str(name), tests))

    def edge(self, head: Token, arrow: _Syntax, dependent: Token) -> None:
        tests = self._label_tests(arrow, dependent)
        if dependent == "*":
            self.block.filters.append(HasDependent(self._node(head), tests))
            return
        self.block.filters.append(Passes(self._node(dependent), [tests]))
        if head != "*":
            self.block.links.append(Edge((str(head), str(dependent))))

    def named_edge(self, name: Token, head: Token, arrow: _Syntax, dependent: Token) -> None:
        if self._is_edge(name) or self._is_node(name):
            raise self._at(name).error(f"the name {name} is taken. Give this edge another.")
        self.block.edges[str(name)] = Edge((self._node(head), self._node(dependent)))
        self.edge(head, arrow, dependent)

    def dominance(self, above: Token, below: Token) -> None:
        self.block.links.append(Dominates((str(above), str(below))))

    def order(self, first: Token, operator: Token, second: Token) -> None:
        if operator == "><":
            self.block.links.append(Crosses(self._ends(first) + self._ends(second)))
        elif self._is_edge(first):
            raise self._at(operator).error("of two edges, only >< is covered. Order their nodes.")
        elif operator == "<<" and self._is_edge(second):
            self.block.links.append(Between((self._node(first), *self._ends(second))))
        else:
            self._check_operator(operator, *_ORDERS)
            nodes = (self._node(first), self._node(second))
            self.block.links.append(Distance(nodes, *_ORDERS[operator]))

    def agreement(
        self, first: Token, of_first: Token, operator: Token, second: Token, of_second: Token
    ) -> None:
        if of_first == of_second == "__id__":  # Grew's way to find each pair in one order only
            self._check_operator(operator, "<", ">")
            nodes = (self._node(first), self._node(second))
            self.block.links.append(Distance(nodes, *_ORDERS["<<" if operator == "<" else ">>"]))
            return
        self._check_operator(operator, "=", "<>")
        left, left_feature = self._owned(first, of_first)
        right, right_feature = self._owned(second, of_second)
        features = (left_feature, right_feature)
        self.block.links.append(Agrees((left, right), features, differs=operator == "<>"))

    def constant(self, owner: Token, name: Token, operator: Token, value: _Syntax) -> None:
        node, feature = self._owned(owner, name)
        self.block.filters.append(Passes(node, [[self._compared(feature, operator, value)]]))

    def distance(
        self, function: Token, first: Token, second: Token, operator: Token, number: Token
    ) -> None:
        if function not in ("length", "delta"):
            raise self._at(function).error("there is no such function. Use length or delta.")
        self._check_operator(operator, "=", "<", "<=", ">", ">=", "<>")
        nodes = (self._node(first), self._node(second))
        is_signed = function == "delta"
        self.block.links.append(Distance(nodes, str(operator), int(number), is_signed))

    def _label_tests(self, arrow: _Syntax, near: Token) -> list[Test]:
        words = arrow.scan_values(lambda each: isinstance(each, Token))
        label = Feature(LABEL, self._at(next(words, near)))
        if arrow.data == "any_label":
            return [Test(label)]
        if arrow.data == "label_parts":
            return [Test(label), *(self._test(part, of_label=True) for part in arrow.children)]
        [value] = arrow.children
        return [self._with_value(Test(label, differs=arrow.data == "other_label"), value)]

    def _test(self, test: _Syntax, of_label: bool = False) -> Test:
        name, *comparison = test.children
        feature = self._label_part(name) if of_label else self._feature(name)
        if comparison:
            return self._compared(feature, *comparison)
        return Test(feature, absent=test.data == "absent")

    def _compared(self, feature: Feature, operator: Token, value: _Syntax) -> Test:
        self._check_operator(operator, "=", "<>")
        return self._with_value(Test(feature, differs=operator == "<>"), value)

    def _with_value(self, test: Test, value: _Syntax) -> Test:
        first = value.children[0]
        if first.type == "STAR":
            return test
        if first.type == "PERL_REGEX":
            return replace(test, regex=regexes.from_perl(first, self._at(first)))
        if first.type == "OCAML_REGEX":
            return replace(test, regex=regexes.from_ocaml(_unquoted(first[2:]), self._at(first)))
        return replace(test, values=frozenset(map(_unquoted, value.children)))

    def _owned(self, owner: Token, name: Token) -> tuple[str, Feature]:
        """The node and feature for `X.form`. An edge's label is kept on its dependent."""
        if not self._is_edge(owner):
            return self._node(owner), self._feature(name)
        feature = Feature(LABEL, self._at(name)) if name == "label" else self._label_part(name)
        return self._ends(owner)[1], feature

    def _feature(self, name: Token) -> Feature:
        if name in _NOT_COVERED:
            raise self._at(name).error(f"{name} is not covered here. Use form, or another feature.")
        return Feature(str(name), self._at(name))

    def _label_part(self, name: Token) -> Feature:
        if name not in LABEL_PARTS:
            raise self._at(name).error(
                f"a label has no part {name}. Use 1 and 2, as in -[1=aux, 2=pass]->. "
                "Enhanced dependencies are not covered."
            )
        return Feature(LABEL_PARTS[name], self._at(name))

    def _bring_in(self, name: Token) -> None:
        if self._is_node(name):
            return
        if name in self.outer.edges:
            raise self._at(name).error(f"{name} is an edge. Give this node another name.")
        if len(self.block.nodes) == MOST_NODES:
            raise self._at(name).error(f"more than {MOST_NODES} nodes. Use fewer.")
        self.block.nodes.append(str(name))

    def _node(self, name: Token) -> str:
        if name == "*":
            raise self._at(name).error("* will not do here. Give the node a name.")
        if not self._is_node(name):
            raise self._at(name).error(
                f"there is no node {name}. Declare it, as in {name} []. Lexicons are not covered."
            )
        return str(name)

    def _ends(self, name: Token) -> tuple[str, ...]:
        if not self._is_edge(name):
            raise self._at(name).error(f"there is no edge {name}. Name one, as in {name}: X -> Y.")
        return (self.block.edges.get(name) or self.outer.edges[name]).nodes

    def _is_node(self, name: Token) -> bool:
        return name in self.block.nodes or name in self.outer.nodes

    def _is_edge(self, name: Token) -> bool:
        return name in self.block.edges or name in self.outer.edges

    def _check_operator(self, operator: Token, *allowed: str) -> None:
        if operator not in allowed:
            choices = " or ".join(allowed)
            raise self._at(operator).error(f"{operator} is not covered here. Use {choices}.")

    def _at(self, token: Token) -> Place:
        return replace(self.start, offset=token.start_pos or 0)


def _nodes_brought_in(clause: _Syntax) -> list[Token]:
    """Other clauses only constrain nodes, so a name that is new in one of them is a slip."""
    if clause.data == "node":
        return [clause.children[0]]
    if clause.data in ("edge", "named_edge"):
        return [end for end in (clause.children[-3], clause.children[-1]) if end != "*"]
    if clause.data == "dominance" or (clause.data == "order" and clause.children[1] in ("<", ">")):
        return [clause.children[0], clause.children[-1]]
    return []


def _unquoted(written: str) -> str:
    if not written.startswith('"'):
        return str(written)
    return re.sub(r'\\(["\\])', r"\1", written[1:-1])
