"""A phrase-structure tree."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from .tokens import WA, WH

NULL = "[+NULL]"
NOTATION = {
    "CP, IP, NegP, VP, PP": "The phrases of the complementizer (C), the inflection (I), "
    "negation (Neg), the verb (V) and the preposition.",
    "Cbar, Ibar, Vbar": "A head with what it governs: C', I' and V'. So are NegBar and Negbar.",
    "[ILLOC Q]": "The illocutionary force, or sentence type: DEC, IMP or Q.",
    "[SLASH O1]": "An O1 has moved out of this node. The mark leads down to the gap that it left.",
    "[+FIN]": "Finite.",
    NULL: "Silent.",
    "[+TOPIC]": "The fronted topic.",
    WH: "A wh-word, or a node above one.",
    WA: "Carries the topic marker.",
    "THAT, Please": "The silent complementizers of declaratives and of imperatives.",
}
"""What the labels in a tree mean, beyond the tokens."""


class Node(NamedTuple):
    name: str
    """A category such as `Vbar`, or a leaf's token."""
    features: str = ""
    """As in `[+FIN][SLASH O1]`."""
    children: tuple["Node", ...] = ()

    @property
    def label(self) -> str:
        return self.name + self.features

    @property
    def feature_list(self) -> list[str]:
        return re.findall(r"\[.*?\]", self.features)

    @property
    def is_audible(self) -> bool:
        return not self.children and NULL not in self.features

    @property
    def spelling(self) -> str:
        """A leaf as it stands in a pattern."""
        return self.name + "".join([each for each in (WH, WA) if each in self.features])

    def nodes(self) -> Iterator["Node"]:
        """This node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def pattern(self) -> str:
        return " ".join([node.spelling for node in self.nodes() if node.is_audible])

    def brackets(self) -> str:
        """The tree on one line, as the published database writes it."""
        name, features, children = self
        if not children:
            return f'"{name}{features}"'
        return f"({name}{features}{''.join([child.brackets() for child in children])})"

    def mirrored(self, names: Container[str]) -> "Node":
        """The tree with the children of the nodes so named in reverse order."""
        name, features, children = self
        if not children:
            return self
        ordered = children[::-1] if name in names else children
        return Node(name, features, tuple([child.mirrored(names) for child in ordered]))
