"""Context-free rules, read off trees."""

from collections.abc import Iterable

from .tokens import bare
from .tree import Node

_TOP_DOWN = (
    "CP", "Cbar", "C", "IP", "Ibar", "I", "NegP", "NegBar", "Negbar", "Neg", "VP", "Vbar", "V", "PP"
)  # fmt: skip


def context_free_rules(trees: Iterable[Node]) -> list[tuple[str, tuple[str, ...]]]:
    """The productions that the trees use, from the top down. A terminal is in double quotes.

    C and I also get their word as a feature, such as `[HEAD Aux]`. By the trees' own labels alone,
    the rules would put an auxiliary above the trace of a verb.
    """

    def symbol(node: Node) -> str:
        if node.name in ("C", "I"):
            return f"{node.label}[HEAD {node.children[0].name}]"
        return node.label if node.children else node.brackets()

    rules = {
        (symbol(node), tuple(map(symbol, node.children)))
        for tree in trees
        for node in tree.nodes()
        if node.children
    }
    return sorted(rules, key=lambda rule: (_TOP_DOWN.index(bare(rule[0])), rule))
