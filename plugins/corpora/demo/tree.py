"""Dependency trees, and how they are written out as text and as CoNLL-U."""

from __future__ import annotations

from typing import NamedTuple


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: str = "_"
    agreement: str = "3Sing"  # person and number that a verb takes from this word as its subject
    attached: bool = False  # written without a space before it: clitics and punctuation


class Node:
    """A word with its dependents. Trees grow outwards from the head, so all are projective."""

    __slots__ = ("left", "relation", "right", "word")

    def __init__(self, word: Word) -> None:
        self.word = word
        self.relation = "root"
        self.left: tuple[Node, ...] = ()
        self.right: tuple[Node, ...] = ()

    def prepend(self, relation: str, dependent: Node) -> Node:
        dependent.relation = relation
        self.left = (dependent, *self.left)
        return self

    def append(self, relation: str, dependent: Node) -> Node:
        dependent.relation = relation
        self.right = (*self.right, dependent)
        return self

    def in_order(self) -> list[Node]:
        nodes: list[Node] = []
        self._collect(nodes)
        return nodes

    def _collect(self, nodes: list[Node]) -> None:
        for dependent in self.left:
            dependent._collect(nodes)
        nodes.append(self)
        for dependent in self.right:
            dependent._collect(nodes)


def spell(tree: Node) -> str:
    words = [node.word for node in tree.in_order()]
    return "".join([word.form if word.attached else " " + word.form for word in words])[1:]


class Utterance:
    """A finished tree and its text."""

    __slots__ = ("root", "text")

    def __init__(self, root: Node) -> None:
        self.root = root
        self.text = spell(root)

    def conllu(self) -> str:
        nodes = self.root.in_order()
        heads = {
            dependent: index
            for index, node in enumerate(nodes, 1)
            for dependent in node.left + node.right
        }
        # Padded so that the last word can look two places ahead.
        words = [node.word for node in nodes] + [Word("", "", "")] * 2
        lines = [f"# text = {self.text}"]
        for index, node in enumerate(nodes, 1):
            word, following, next_but_one = words[index - 1 : index + 2]
            if _is_clitic(following):
                span = [f"{index}-{index + 1}", word.form + following.form]
                lines.append("\t".join([*span, *"_" * 7, _spacing(next_but_one)]))
            # UD records a contraction's spacing on its range line only.
            misc = "_" if _is_clitic(word) or _is_clitic(following) else _spacing(following)
            lexical = [word.form, word.lemma, word.upos, "_", word.feats]
            syntactic = [str(heads.get(node, 0)), node.relation, "_"]
            lines.append("\t".join([str(index), *lexical, *syntactic, misc]))
        return "\n".join(lines) + "\n\n"


def _is_clitic(word: Word) -> bool:
    return word.attached and word.upos != "PUNCT"


def _spacing(following: Word) -> str:
    return "SpaceAfter=No" if following.attached else "_"
