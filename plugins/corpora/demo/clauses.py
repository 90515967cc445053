"""Finite clauses: tense, auxiliaries, negation, inversion and contraction."""

from random import Random

from . import phrases
from .frames import ACTIONS, MISHAPS, STATES, TRANSITIVE_ACTIONS, Frame
from .lexicon import ANIMATE, CLASSES, weighted
from .morphology import MODALS, leaf, pronoun, respelled, verb
from .tree import Node, Word

_CLITICS = {"is": "'s", "are": "'re", "am": "'m", "will": "'ll"}
_PERSONAL = frozenset(["I", "you", "he", "she", "it", "we", "they"])
_HOSTS_OF_IS = frozenset(["that", "there", "here", "what", "where", "who"])
_BEFORE_NOT = {"can": "ca", "will": "wo"}

# A tense is `Pres`, `Past`, `Prog`, `PastProg`, `going`, `want`, `need`, `have` or a modal.
ACTION_TENSES = weighted(
    *[("Prog", 7), ("Past", 6), ("can", 5), ("want", 4), ("going", 3), ("will", 3)],
    *[("should", 1), ("need", 1), ("have", 1), ("PastProg", 1), ("like", 1)],
)
_EVENTS = weighted(
    ((ACTIONS, ACTION_TENSES), 13),
    ((STATES, ("Pres",)), 6),
    ((MISHAPS, ("Past", "Past", "Past", "Past", "going")), 2),
)
_CONTROL_VERBS = frozenset(["want", "need", "have", "like"])
_DEGREES = ("very", "so", "really", "too")
_UNGRADABLE = frozenset(
    ["red", "blue", "green", "yellow", "purple", "orange", "brown", "white", "broken", "new"]
)
_CAN_BE_EXCESSIVE = frozenset(["big", "little", "hot", "cold", "tired", "noisy", "wet", "sour"])
_DESCRIBED = ("person", "person", "animal", "toy", "toy", "food", "drink", "clothes", "body")


def _contracted(rng: Random, host: Node, auxiliary: Word) -> Word:
    form = host.word.form
    can_host = form in _PERSONAL or (auxiliary.form == "is" and form in _HOSTS_OF_IS)
    if can_host and auxiliary.form in _CLITICS and rng.random() < 0.85:
        return respelled(auxiliary, _CLITICS[auxiliary.form])
    return auxiliary


def add_subject(
    rng: Random,
    head: Node,
    subject: Node,
    auxiliary: Word,
    *,
    negative: bool = False,
    question: bool = False,
) -> Node:
    """Put a subject and its finite auxiliary or copula before a predicate, in either order."""
    relation = "aux" if head.word.upos == "VERB" else "cop"
    if question:
        head.prepend("nsubj", subject)
        negative = negative and auxiliary.form != "am"  # there is no "amn't I"
    else:
        contracted = _contracted(rng, subject, auxiliary)
        auxiliary = auxiliary if negative and auxiliary.form == "will" else contracted
    if negative:
        in_full = auxiliary.attached or auxiliary.form == "am"
        head.prepend("advmod", leaf("not" if in_full else "n't", "PART"))
        if auxiliary.form in _BEFORE_NOT:
            auxiliary = respelled(auxiliary, _BEFORE_NOT[auxiliary.form])
    head.prepend(relation, Node(auxiliary))
    return head if question else head.prepend("nsubj", subject)


def infinitive(phrase: Node) -> Node:
    return phrase.prepend("mark", leaf("to", "PART"))


def inflect(
    rng: Random,
    head: Node,
    subject: Node,
    tense: str,
    *,
    negative: bool = False,
    question: bool = False,
) -> Node:
    """Turn an infinitive verb phrase into a finite clause."""
    if tense == "going" or tense in _CONTROL_VERBS:
        lemma, tense = ("go", "Prog") if tense == "going" else (tense, "Pres")
        head = Node(verb(lemma, "Inf")).append("xcomp", infinitive(head))
    agreement = subject.word.agreement
    if tense in MODALS:
        auxiliary = verb(tense, "Pres")
    elif tense.endswith("Prog"):
        head.word = verb(head.word.lemma, "Prog")
        auxiliary = verb("be", "Pres" if tense == "Prog" else "Past", agreement, "AUX")
    elif negative or question:
        auxiliary = verb("do", tense, agreement, "AUX")
    else:
        head.word = verb(head.word.lemma, tense, agreement)
        return head.prepend("nsubj", subject)
    return add_subject(rng, head, subject, auxiliary, negative=negative, question=question)


def pick_event(rng: Random) -> tuple[Frame, str]:
    frames, tenses = rng.choice(_EVENTS)
    return rng.choice(frames), rng.choice(tenses)


def event(
    rng: Random,
    frame: Frame,
    tense: str,
    *,
    negative: bool = False,
    question: bool = False,
    gap: str | None = None,
) -> Node:
    subject = phrases.subject(rng, frame.subject, question)
    head = phrases.verb_phrase(rng, frame, subject.word, gap)
    return inflect(rng, head, subject, tense, negative=negative, question=question)


def verbal(rng: Random, question: bool = False) -> Node:
    frame, tense = pick_event(rng)
    negative = rng.random() < (0.05 if question else 0.14)
    return event(rng, frame, tense, negative=negative, question=question)


def _copular(rng: Random, head: Node, subject: Node, question: bool) -> Node:
    tense = "Past" if rng.random() < 0.04 else "Pres"
    copula = verb("be", tense, subject.word.agreement, "AUX")
    return add_subject(rng, head, subject, copula, negative=rng.random() < 0.1, question=question)


def description(rng: Random, question: bool = False) -> Node:
    class_name = phrases.pick_class(rng, rng.choice(_DESCRIBED))
    head = Node(rng.choice(CLASSES[class_name].adjectives))
    if head.word.form not in _UNGRADABLE and rng.random() < 0.25:
        degree = rng.choice(_DEGREES)
        if degree != "too" or head.word.form in _CAN_BE_EXCESSIVE:
            head.prepend("advmod", leaf(degree, "ADV"))
    subject = phrases.subject(rng, class_name, question)
    # An adjective on the subject as well invites "the big ball is little".
    subject.left = tuple(each for each in subject.left if each.relation != "amod")
    return _copular(rng, head, subject, question)


def label(rng: Random, question: bool = False) -> Node:
    """Naming: "that's a duck", "are those your shoes"."""
    class_name = phrases.pick_class(rng, "topic")
    head, mass = phrases.bare_noun(rng, CLASSES[class_name])
    if rng.random() < 0.3:
        head.prepend("amod", Node(rng.choice(CLASSES[class_name].adjectives)))
    plural = phrases.is_plural(head)
    if class_name != "wildlife" and rng.random() < 0.2:
        head.prepend("nmod:poss", Node(pronoun(rng.choice(("you", "you", "I")), "Gen")))
    elif not mass and not plural:
        phrases.determine(head, "a")
    form = rng.choice(("those", "they", "these") if plural else ("that", "that", "it", "this"))
    subject = Node(pronoun(form, "Nom")) if form in _PERSONAL else leaf(form, "PRON")
    return _copular(rng, head, subject, question)


def whereabouts(rng: Random, question: bool = False) -> Node:
    group = rng.choice(("thing", "thing", "pet"))
    subject = phrases.subject(rng, group, question)
    return _copular(rng, phrases.location(rng, group in ANIMATE), subject, question)


def existential(rng: Random, question: bool = False) -> Node:
    group = rng.choice(("thing", "pet"))
    subject, there = phrases.noun_phrase(rng, group, "indefinite"), leaf("there", "PRON")
    head = Node(verb("be", "Pres", subject.word.agreement))
    if question:
        head.append("expl", there)
    else:
        head.word = _contracted(rng, there, head.word)
        head.prepend("expl", there)
    head.append("nsubj", subject)
    return head.append("obl", phrases.location(rng, group in ANIMATE))


def fronted_predicate(rng: Random, head: Node, subject: Node) -> Node:
    """The order of "where's the ball" and "here are your shoes"."""
    copula = verb("be", "Pres", subject.word.agreement, "AUX")
    if subject.word.form not in _PERSONAL:  # a clitic is odd in "where's it?"
        copula = _contracted(rng, head, copula)
    return head.append("cop", Node(copula)).append("nsubj", subject)


def front(rng: Random, question: Node, relation: str, wh_phrase: Node) -> Node:
    """Put a wh-phrase before an inverted clause, as a dependent of its main verb."""
    auxiliary = question.left[0]
    if question.left[1].relation == "nsubj":
        auxiliary.word = _contracted(rng, wh_phrase, auxiliary.word)
    return question.prepend(relation, wh_phrase)


def relativized(rng: Random) -> Node:
    """A noun with a relative clause: "the tower you built", "the dog that ate it"."""
    relativizer = Node(Word("that", "that", "PRON", "PronType=Rel"))
    if rng.random() < 0.55:
        frame = rng.choice(TRANSITIVE_ACTIONS)
        object_class = phrases.pick_class(rng, frame.object_class or "thing")
        head, _ = phrases.bare_noun(rng, CLASSES[object_class])
        clause = event(rng, frame, "Past", gap="object")
        if rng.random() < 0.5:
            clause.prepend("obj", relativizer)
    else:
        frame = rng.choice(ACTIONS)
        head, _ = phrases.bare_noun(rng, CLASSES[phrases.pick_class(rng, frame.subject)])
        relativizer.word = relativizer.word._replace(agreement=head.word.agreement)
        predicate = phrases.verb_phrase(rng, frame, head.word)
        clause = inflect(rng, predicate, relativizer, rng.choice(("Past", "Prog")))
    return phrases.determine(head, "the").append("acl:relcl", clause)
