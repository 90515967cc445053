"""From a derivation to a tree in the style of Universal Dependencies."""

from functools import cache

import harness

from ..domain import Sentence
from ..tokens import WH, split_tokens
from ..tree import Node

_ROLES = {
    "S": ("NOUN", "nsubj"),
    "O1": ("NOUN", "obj"),
    "O2": ("NOUN", "iobj"),
    "O3": ("NOUN", "obl"),
    "P": ("ADP", "case"),
    "Adv": ("ADV", "advmod"),
    "Verb": ("VERB", "root"),
    "Aux": ("AUX", "aux"),
    "Not": ("PART", "advmod"),
    "Never": ("ADV", "advmod"),
    "ka": ("PART", "mark"),
}


def dependency_tree(sentence: Sentence, text: str) -> list[harness.Word]:
    """The sentence's tree, with the words and the final mark of a text that is that sentence."""
    forms = split_tokens(text)
    return [word._replace(form=form) for word, form in zip(_words(sentence), forms, strict=True)]


def as_conllu(sentence: Sentence, text: str) -> str:
    rows = [word.row(place) for place, word in enumerate(dependency_tree(sentence, text), 1)]
    rows[-2] = rows[-2].removesuffix("_") + "SpaceAfter=No"  # the final mark is attached
    return "\n".join([f"# text = {text}", *rows]) + "\n\n"


@cache
def _words(sentence: Sentence) -> list[harness.Word]:
    """A sentence's derivations differ in silent nodes and in movement, which UD does not show."""
    leaves = [node for node in sentence.derivations[0].tree.nodes() if node.is_audible]
    place = {leaf.name: number for number, leaf in enumerate(leaves, 1)}
    final_mark = harness.Word("", "PUNCT", place["Verb"], "punct")
    return [*(_word(leaf, place) for leaf in leaves), final_mark]


def _word(leaf: Node, place: dict[str, int]) -> harness.Word:
    upos, relation = _ROLES[leaf.name]
    head = 0 if leaf.name == "Verb" else place["Verb"]
    if leaf.name == "P" and "O3" in place:
        head = place["O3"]
    elif leaf.name == "P":  # UD promotes a preposition whose object is silent
        relation = "obl"
    feats = "VerbForm=Fin" if "[+FIN]" in leaf.features else "_"
    if WH in leaf.features:
        feats = "PronType=Int"
        if upos == "NOUN":
            upos = "PRON"
    return harness.Word("", upos, head, relation, leaf.name, feats)
