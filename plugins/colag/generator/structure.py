"""From a clause to its tree."""

from collections.abc import Iterator
from itertools import product

from ..parameters import Values
from ..tokens import WA, WH
from ..tree import NULL, Node
from .clauses import Clause

_FINITE, _TOPIC = "[+FIN]", "[+TOPIC]"
_SHOW_FORCE = {"CP", "Cbar", "C", "IP", "Ibar", "I"}
_SHOW_HOPPED_AFFIX = {"NegP", "Negbar", "VP", "Vbar", "V"}
_MIRRORED_BY = {"SP": {"IP"}, "HCP": {"Cbar"}, "HIP": {"Ibar", "NegP", "NegBar", "Vbar", "PP"}}


def word_orders(tree: Node) -> Iterator[Values]:
    """Each setting of the word-order parameters that make a difference to this tree."""
    branching = {node.name for node in tree.nodes() if len(node.children) > 1}
    names = [name for name, mirrored in _MIRRORED_BY.items() if mirrored & branching]
    for values in product((0, 1), repeat=len(names)):
        yield dict(zip(names, values, strict=True))


def in_order(tree: Node, values: Values) -> Node:
    """A tree from `initial_tree` in the word order of these values."""
    mirrored: set[str] = set()
    for parameter, nodes in _MIRRORED_BY.items():
        if values.get(parameter):
            mirrored |= nodes
    return tree.mirrored(mirrored)


def initial_tree(clause: Clause) -> Node:
    """The tree with the subject and every head first."""
    return _Builder(clause).tree()


def _trace(name: str, features: str = "") -> Node:
    return Node(name, f"{features}{NULL}[SLASH {name}]")


class _Builder:
    def __init__(self, clause: Clause) -> None:
        self.clause = clause
        self.finite_word = "Aux" if clause.finite == "auxiliary" else "Verb"

    def tree(self) -> Node:
        clause, node = self.clause, self.node
        c, i, v = self.heads()
        phrase = node("VP", node("Vbar", node("V", v), *map(self.in_place, clause.complements)))
        if clause.negation == "Not":
            phrase = node("NegP", node("NegBar", node("Neg", Node("Not")), phrase))
        elif clause.negation:
            phrase = node("NegP", Node("Never"), node("Negbar", phrase))
        ibar = node("Ibar", node("I", i), phrase) if i else node("Ibar", phrase)
        subject = Node("S", NULL) if clause.null_subject else self.in_place("S")
        cbar = node("Cbar", node("C", c), node("IP", subject, ibar))
        return node("CP", self.topic(), cbar) if clause.topic else node("CP", cbar)

    def heads(self) -> tuple[Node, Node | None, Node]:
        """The leaves of C, I and V."""
        clause = self.clause
        if clause.force == "IMP":
            return Node("Please", NULL), Node("Aux", NULL), Node("Verb")
        complementizer = Node("ka") if clause.force == "Q" else Node("THAT", NULL)
        finite = Node(self.finite_word, _FINITE)
        if clause.finite == "hopped affix":
            return complementizer, None, finite
        verb = _trace("Verb") if clause.finite == "raised verb" else Node("Verb")
        if clause.inverted:
            return finite, _trace(self.finite_word, _FINITE), verb
        return complementizer, finite, verb

    def in_place(self, name: str) -> Node:
        if name == self.clause.topic:
            return _trace(name)
        if name == "PP":
            return self.node("PP", Node("P"), self.in_place("O3"))
        return Node(name, WH if name == self.clause.wh else "")

    def topic(self) -> Node:
        clause = self.clause
        if clause.topic_form == "null":
            return Node(clause.topic, NULL + _TOPIC)
        marker = WA if clause.topic_form == "marked" else ""
        wh = WH if clause.fronts_wh else ""
        children = (Node("P", marker), Node("O3", wh)) if clause.topic == "PP" else ()
        return Node(clause.topic, _TOPIC + marker + wh, children)

    def node(self, name: str, *children: Node) -> Node:
        clause, features = self.clause, ""
        if name in _SHOW_FORCE:
            features = f"[ILLOC {clause.force}]"
            if clause.force != "IMP":
                features += _FINITE
        elif name in _SHOW_HOPPED_AFFIX and clause.finite == "hopped affix":
            features = _FINITE
        # A gap is passed up as far as the node that holds what moved out of it.
        rising = [WH]
        if name != "CP":
            rising.append(f"[SLASH {clause.topic}]")
        if name != ("Cbar" if clause.inverted else "Ibar"):
            rising.append(f"[SLASH {self.finite_word}]")
        below = "".join(child.features for child in children)
        return Node(name, features + "".join(each for each in rising if each in below), children)
