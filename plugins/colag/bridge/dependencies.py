"""From a derivation to a tree in the style of Universal Dependencies."""

from functools import cache

import harness

from ..domain import Sentence
from ..tokens import WH, split_force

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
    forms = [*split_force(text)[1].split(), text[-1]]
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
    words = []
    for leaf in leaves:
        (upos, relation), wh = _ROLES[leaf.name], WH in leaf.features
        head = 0 if leaf.name == "Verb" else place["Verb"]
        if leaf.name == "P":  # UD promotes a preposition whose object is silent
            head, relation = (place["O3"], relation) if "O3" in place else (head, "obl")
        feats = "PronType=Int" if wh else "VerbForm=Fin" if "[+FIN]" in leaf.features else "_"
        upos = "PRON" if wh and upos == "NOUN" else upos
        words.append(harness.Word("", upos, head, relation, leaf.name, feats))
    return [*words, harness.Word("", "PUNCT", place["Verb"], "punct")]
