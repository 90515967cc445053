"""The kinds of utterance in the demo corpus, and how often each is said."""

from collections.abc import Callable, Iterator
from random import Random

from . import clauses, phrases, questions
from .frames import ACTIONS, MISHAPS
from .lexicon import ANIMATE, weighted, zipfian
from .morphology import leaf, pronoun, respelled, verb
from .tree import Node, Utterance, Word

__all__ = ["Utterance", "utterances"]

_YOU, _WE = pronoun("you", "Nom"), pronoun("we", "Nom")
_RESPONSES = zipfian(["yeah", "okay", "no", "oh", "yes", "wow", "oops", "mhm", "hi", "yay", "bye"])
_OPENERS = zipfian(["oh", "okay", "well", "yeah", "hey"])
_VOCATIVES = zipfian(
    [Word(form, form, "NOUN", "Number=Sing") for form in ("honey", "sweetie", "buddy", "love")]
    + [Word(form, form, "PROPN", "Number=Sing") for form in ("Mia", "Leo")]
)
_ADVERBS = zipfian(["now", "again", "too", "first", "later"])
_HUMAN_ACTIONS = tuple(frame for frame in ACTIONS if frame.subject in ("person", "being"))
_JOINT_ACTIONS = tuple(frame for frame in _HUMAN_ACTIONS if frame.lemma != "come")
_HUMAN_MISHAPS = tuple(frame for frame in MISHAPS if frame.subject in ANIMATE)
_UPSETS = tuple(frame for frame in _HUMAN_MISHAPS if frame.lemma not in ("cry", "sneeze", "wake"))
_SIMPLE_CLAUSES = weighted(
    (clauses.verbal, 24),
    (clauses.label, 7),
    (clauses.description, 7),
    (clauses.whereabouts, 2),
    (clauses.existential, 2),
)


def _statement(rng: Random) -> Node:
    return rng.choice(_SIMPLE_CLAUSES)(rng, False)


def _polar_question(rng: Random) -> Node:
    return rng.choice(_SIMPLE_CLAUSES)(rng, True)


def _presentation(rng: Random) -> Node:
    subject = phrases.noun_phrase(rng, "gift", rng.choice(("indefinite", "definite")))
    return clauses.fronted_predicate(rng, leaf("here", "ADV"), subject)


def _action(rng: Random, doer: Word, adverb_rate: float = 0.12) -> Node:
    head = phrases.verb_phrase(
        rng, rng.choice(_JOINT_ACTIONS if doer is _WE else _HUMAN_ACTIONS), doer
    )
    if rng.random() < adverb_rate:
        head.append("advmod", leaf(rng.choice(_ADVERBS), "ADV"))
    return head


def _command(rng: Random) -> Node:
    head = _action(rng, _YOU)
    head.word = verb(head.word.lemma, "Imp")
    return head


def _imperative(rng: Random) -> Node:
    draw = rng.random()
    if draw < 0.16:
        frame = rng.choice(_HUMAN_MISHAPS if draw < 0.08 else _HUMAN_ACTIONS)
        head = phrases.verb_phrase(rng, frame, _YOU).prepend("advmod", leaf("n't", "PART"))
        return head.prepend("aux", Node(verb("do", "Imp", upos="AUX")))
    head = _command(rng)
    if draw < 0.24:
        return head.prepend("discourse", leaf("please", "INTJ"))
    return phrases.coordinate(head, _command(rng)) if draw < 0.3 else head


def _suggestion(rng: Random) -> Node:
    us = Node(respelled(pronoun("we", "Acc"), "'s"))
    return Node(verb("let", "Imp")).append("obj", us).append("xcomp", _action(rng, _WE))


def _request(rng: Random) -> Node:
    tense = rng.choice(("can", "can", "can", "want", "want", "will", "could"))
    return clauses.inflect(rng, _action(rng, _YOU), Node(_YOU), tense, question=True)


def _report(rng: Random) -> Node:
    content = _statement(rng)
    if rng.random() < 0.25:
        content.prepend("mark", leaf("that", "SCONJ"))
    lemma = rng.choice(("think", "think", "think", "know", "say", "guess"))
    head = Node(verb(lemma, "Inf")).append("ccomp", content)
    if lemma == "say":
        return clauses.inflect(rng, head, phrases.name(rng), "Past")
    return clauses.inflect(rng, head, Node(pronoun("I", "Nom")), "Pres")


def _opinion_question(rng: Random) -> Node:
    head = Node(verb("think", "Inf")).append("ccomp", _statement(rng))
    return clauses.inflect(rng, head, Node(_YOU), "Pres", question=True)


def _bargain(rng: Random) -> Node:
    """A promise with a condition: "we can go outside when you put your shoes on"."""
    doer = rng.choice((_YOU, _WE))
    reward, chore = _action(rng, doer, adverb_rate=0), _action(rng, _YOU, adverb_rate=0)
    head = clauses.inflect(rng, reward, Node(doer), rng.choice(("can", "can", "will")))
    condition = clauses.inflect(rng, chore, Node(_YOU), "Pres")
    marker = rng.choice(("if", "if", "when", "when", "after"))
    if marker == "when":
        condition.prepend("advmod", leaf(marker, "ADV"))
    else:
        condition.prepend("mark", leaf(marker, "SCONJ"))
    if rng.random() < 0.35:
        return head.prepend("advcl", condition.append("punct", leaf(",", "PUNCT")))
    return head.append("advcl", condition)


def _explanation(rng: Random) -> Node:
    form = rng.choice(("sad", "upset", "mad"))
    feeling = Node(Word(form, form, "ADJ", "Degree=Pos"))
    who, mishap = phrases.subject(rng, "person"), rng.choice(_UPSETS)
    culprit = Node(who.word) if who.word.upos == "PRON" else phrases.subject(rng, "person")
    cause = clauses.inflect(rng, phrases.verb_phrase(rng, mishap, culprit.word), culprit, "Past")
    clauses.add_subject(rng, feeling, who, verb("be", "Pres", who.word.agreement, "AUX"))
    return feeling.append("advcl", cause.prepend("mark", leaf("because", "SCONJ")))


def _narration(rng: Random) -> Node:
    tense = rng.choice(("Past", "Past", "Prog", "will"))
    first, second = (clauses.event(rng, rng.choice(ACTIONS), tense) for _ in range(2))
    return phrases.coordinate(first, second)


def _pointing_out(rng: Random) -> Node:
    target = phrases.with_preposition("at", clauses.relativized(rng))
    return Node(verb("look", "Imp")).append("obl", target)


def _search(rng: Random) -> Node:
    return clauses.fronted_predicate(rng, leaf("where", "ADV"), clauses.relativized(rng))


def _fragment(rng: Random) -> Node:
    draw = rng.random()
    if draw < 0.2:
        return phrases.location(rng)
    group = phrases.pick_class(rng, "topic")
    first = phrases.noun_phrase(rng, group, adjectives=0.35)
    if draw < 0.85:
        return first
    second = phrases.noun_phrase(rng, group)
    return first if first.word.lemma == second.word.lemma else phrases.coordinate(first, second)


def _response(rng: Random) -> Node:
    return leaf(rng.choice(_RESPONSES), "INTJ")


# Each builder with the final marks that it may take.
_UTTERANCE_KINDS: tuple[tuple[Callable[[Random], Node], str], ...] = weighted(
    ((_statement, ".........!"), 50),
    ((_polar_question, "?"), 22),
    ((_response, "...!"), 18),
    ((_imperative, "....!"), 22),
    ((_fragment, "...?!"), 16),
    ((questions.copular_question, "?"), 14),
    ((questions.object_question, "?"), 9),
    ((_request, "?"), 7),
    ((_suggestion, "....!"), 7),
    ((questions.adjunct_question, "?"), 5),
    ((_report, "."), 5),
    ((questions.subject_question, "?"), 3),
    ((_presentation, "."), 3),
    ((_bargain, "."), 3),
    ((_narration, "."), 2),
    ((_opinion_question, "?"), 1),
    ((_explanation, "."), 1),
    ((_pointing_out, ".!"), 2),
    ((_search, "?"), 1),
)


def utterances(seed: int) -> Iterator[Utterance]:
    """An endless stream of child-directed utterances, the same for the same seed."""
    rng = Random(seed)
    while True:
        build, marks = rng.choice(_UTTERANCE_KINDS)
        root, draw = build(rng), rng.random()
        if draw < 0.09 and build is not _response:
            opener = leaf(rng.choice(_OPENERS), "INTJ")
            root.prepend("discourse", opener.append("punct", leaf(",", "PUNCT")))
        elif draw > 0.94:
            addressee = Node(rng.choice(_VOCATIVES))
            root.append("vocative", addressee.prepend("punct", leaf(",", "PUNCT")))
        yield Utterance(root.append("punct", leaf(rng.choice(marks), "PUNCT")))
