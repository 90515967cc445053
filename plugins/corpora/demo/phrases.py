"""Noun phrases, prepositional phrases and verb phrases."""

from random import Random

from .frames import Frame
from .lexicon import ANIMATE, CLASSES, GROUPS, NAMES, NounClass, weighted
from .morphology import leaf, pronoun, verb
from .tree import Node, Word

_SINGULAR = weighted(("the", 12), ("a", 4), ("your", 4), ("that", 3), ("this", 2), ("'s", 1))
_PLURAL = weighted(("the", 8), ("your", 3), ("those", 2), ("these", 2), ("some", 2), ("two", 1))
_MASS = weighted(("the", 4), ("some", 4), ("your", 4), ("more", 1), ("that", 1), ("my", 1))
_DEFINITE = {"a": "the", "some": "the", "two": "the", "more": "the"}
_SUBJECTS = weighted(("you", 10), ("I", 4), ("we", 3), ("he", 2), ("she", 2), ("they", 1))
_ADDRESSED_SUBJECTS = weighted(("you", 14), ("we", 2), ("he", 2), ("she", 2), ("they", 1))
_OBJECTS = weighted(("I", 6), ("you", 3), ("he", 2), ("she", 2), ("they", 1), ("we", 1))
_NUMBERS = ("two", "two", "two", "three", "three", "four", "five")
_LOCATIONS = weighted(
    (("in", "container"), 4),
    (("on", "furniture"), 4),
    (("in", "room"), 2),
    (("under", "seat"), 1),
    (("behind", "seat"), 1),
)
_ANIMATE_LOCATIONS = (("in", "area"), ("in", "area"), ("at", "place"), ("on", "seat"))
# Making something introduces it, so these verbs prefer an indefinite object.
_INTRODUCING_VERBS = frozenset(["make", "build", "draw", "paint", "buy", "have", "sing", "play"])
_PRESUPPOSING_VERBS = frozenset(["like", "remember", "finish", "feed", "hold", "fix", "leave"])


def pick_class(rng: Random, group: str) -> str:
    members = GROUPS[group]
    return members[0] if len(members) == 1 else rng.choice(members)


def bare_noun(rng: Random, noun_class: NounClass, plural_rate: float = 0.2) -> tuple[Node, bool]:
    """A noun without a determiner, and whether it is a mass noun."""
    noun = rng.choice(noun_class.nouns)
    plural = noun_class.reference == "common" and rng.random() < plural_rate
    word = (noun.plural if plural else noun.singular) or noun.singular or noun.plural
    assert word is not None
    return Node(word), noun.mass


def is_plural(node: Node) -> bool:
    return node.word.agreement == "3Plur"


def determine(head: Node, determiner: str) -> Node:
    if determiner == "a":
        first = head.left[0] if head.left else head
        determiner = "an" if first.word.form[0] in "aeiou" else "a"
    return head.prepend("det", leaf(determiner, "DET"))


def _specify(rng: Random, head: Node, specifier: str) -> Node:
    if specifier in ("your", "my"):
        owner = "I" if specifier == "my" or rng.random() < 0.15 else "you"
        return head.prepend("nmod:poss", Node(pronoun(owner, "Gen")))
    if specifier == "'s":
        return head.prepend("nmod:poss", name(rng).append("case", leaf("'s", "PART")))
    if specifier == "two":
        return head.prepend("nummod", leaf(rng.choice(_NUMBERS), "NUM"))
    if specifier == "more":
        return head.prepend("amod", leaf("more", "ADJ"))
    if specifier == "a" and rng.random() < 0.12:
        specifier = "another"
    return determine(head, specifier)


def name(rng: Random) -> Node:
    return Node(rng.choice(NAMES))


def noun_phrase(
    rng: Random, group: str, reference: str = "any", owner: str = "you", adjectives: float = 0.16
) -> Node:
    """A phrase headed by a noun, whose reference is `any`, `definite` or `indefinite`."""
    class_name = pick_class(rng, group)
    noun_class = CLASSES[class_name]
    head, mass = bare_noun(rng, noun_class, 0.05 if class_name == "container" else 0.2)
    if noun_class.adjectives and rng.random() < adjectives:
        head.prepend("amod", Node(rng.choice(noun_class.adjectives)))
    if noun_class.reference == "unique":
        return determine(head, "the")
    if noun_class.reference == "owned":
        return head.prepend("nmod:poss", Node(pronoun(owner, "Gen")))
    if reference == "indefinite":
        if mass or is_plural(head):
            return _specify(rng, head, "some" if mass or rng.random() < 0.6 else "two")
        return _specify(rng, head, "a")
    specifier = rng.choice(_MASS if mass else _PLURAL if is_plural(head) else _SINGULAR)
    if reference == "definite":
        specifier = _DEFINITE.get(specifier, specifier)
    if class_name in ("person", "wildlife", "flier") and specifier in ("your", "'s"):
        specifier = "the"
    return _specify(rng, head, specifier)


def coordinate(first: Node, second: Node) -> Node:
    return first.append("conj", second.prepend("cc", leaf("and", "CCONJ")))


def subject(rng: Random, group: str, question: bool = False) -> Node:
    class_name, draw = pick_class(rng, group), rng.random()
    if class_name != "person":
        if draw < 0.3:
            lemma = rng.choice(("he", "she", "they")) if class_name in ANIMATE else "it"
            return Node(pronoun(lemma, "Nom"))
        return noun_phrase(rng, class_name, "definite")
    if draw < 0.78:
        return Node(pronoun(rng.choice(_ADDRESSED_SUBJECTS if question else _SUBJECTS), "Nom"))
    if draw < 0.88:
        return noun_phrase(rng, "person", "definite")
    first, second = name(rng), name(rng)
    if draw < 0.98 or first.word == second.word:
        return first
    first.word = first.word._replace(agreement="3Plur")
    return coordinate(first, second)


def _argument(rng: Random, group: str, reference: str, owner: str, pronouns: float) -> Node:
    draw = rng.random()
    if group == "person":
        if draw < 0.45:
            return Node(pronoun(rng.choice(_OBJECTS), "Acc"))
        return name(rng) if draw < 0.85 else noun_phrase(rng, group, "definite")
    if draw < pronouns and group not in ("body", "teeth"):
        if draw < pronouns / 4:
            return leaf(rng.choice(("that", "this")), "PRON")
        return Node(pronoun("it" if draw < pronouns * 0.88 else "they", "Acc"))
    return noun_phrase(rng, group, reference, owner)


def _referent(word: Word) -> str:
    return "I" if word.lemma == "we" else word.lemma


def _possessor(doer: Word) -> str:
    """Whose body or clothes are meant: a third-person pronoun's own, otherwise the child's."""
    return doer.lemma if doer.lemma in ("I", "we", "he", "she", "they") else "you"


def with_preposition(preposition: str, phrase: Node) -> Node:
    return phrase.prepend("case", leaf(preposition, "ADP"))


def location(rng: Random, animate: bool = False) -> Node:
    preposition, group = rng.choice(_ANIMATE_LOCATIONS if animate else _LOCATIONS)
    return with_preposition(preposition, noun_phrase(rng, group, "definite", adjectives=0.05))


def verb_phrase(rng: Random, frame: Frame, doer: Word, gap: str | None = None) -> Node:
    """An infinitive with its complements, less the one whose role is `gap`."""
    head = Node(verb(frame.lemma, "Inf"))
    # Nobody is mentioned twice, which rules out "you help you" and "I give it to us".
    mentioned = [_referent(doer)]
    for role, marker, group, optional in frame.complements:
        if role == gap or (optional and rng.random() < 0.6):
            continue
        theme = head.right[0] if head.right else None
        noun_theme = theme is not None and theme.word.upos == "NOUN"
        if role == "adverb":
            head.append("advmod", leaf(marker, "ADV"))
            continue
        if role == "particle":
            head.append("compound:prt", leaf(marker, "ADP"))
            if noun_theme and marker != "back" and rng.random() < 0.45:
                head.right = head.right[::-1]
            continue
        if role != "object":
            reference, pronouns = "definite", 0.2 if group in ("toy", "sight") else 0.0
        elif frame.lemma in _INTRODUCING_VERBS:
            reference, pronouns = "indefinite", 0.1
        elif frame.lemma in _PRESUPPOSING_VERBS or frame.complements[-1].role == "particle":
            reference, pronouns = "definite", 0.3
        else:
            reference, pronouns = "any", 0.3
        phrase = _argument(rng, group, reference, _possessor(doer), pronouns)
        while _referent(phrase.word) in mentioned:
            phrase = _argument(rng, group, reference, _possessor(doer), pronouns)
        mentioned.append(_referent(phrase.word))
        if role == "object":
            head.append("obj", phrase)
        elif role == "recipient" and noun_theme and rng.random() < _double_object_rate(phrase):
            head.append("iobj", phrase)
            head.right = head.right[::-1]
        else:
            head.append("obl", with_preposition(marker, phrase))
    return head


def _double_object_rate(recipient: Node) -> float:
    # As in real speech, a pronoun recipient favours the double-object frame.
    return 0.85 if recipient.word.upos == "PRON" else 0.4
