"""Wh-questions."""

from random import Random

from . import clauses, phrases
from .frames import ACTIONS, STATES, TRANSITIVE_ACTIONS
from .lexicon import ANIMATE, CLASSES
from .morphology import leaf
from .tree import Node, Word

_TRANSITIVE_STATES = tuple(f for f in STATES if f.object_class and f.object_class != "person")
_PLACING_ACTIONS = tuple(
    frame
    for frame in ACTIONS
    if frame.lemma in ("put", "go", "sit", "hide", "sleep", "swim")
    and frame.complements[-1].role == "oblique"
)
# No "want to" or "going to": the wh-word would cross the higher verb, and trees are projective.
_WH_TENSES = ("Prog", "Prog", "Prog", "Past", "Past", "Past", "should", "will")


def object_question(rng: Random) -> Node:
    if rng.random() < 0.35:
        frame, tense = rng.choice(_TRANSITIVE_STATES), "Pres"
    else:
        frame, tense = rng.choice(TRANSITIVE_ACTIONS), rng.choice(_WH_TENSES)
    wh_phrase = leaf("what", "PRON")
    if rng.random() < 0.25:
        noun_class = CLASSES[phrases.pick_class(rng, frame.object_class or "thing")]
        wh_phrase, _ = phrases.bare_noun(rng, noun_class, plural_rate=0.35)
        if phrases.is_plural(wh_phrase) and noun_class.reference == "common":
            wh_phrase.prepend("amod", leaf("many", "ADJ").prepend("advmod", leaf("how", "ADV")))
        else:
            phrases.determine(wh_phrase, "which")
    question = clauses.event(rng, frame, tense, question=True, gap="object")
    return clauses.front(rng, question, "obj", wh_phrase)


def subject_question(rng: Random) -> Node:
    frame, tense = clauses.pick_event(rng)
    who = leaf("who" if frame.subject in ANIMATE else "what", "PRON")
    return clauses.inflect(rng, phrases.verb_phrase(rng, frame, who.word), who, tense)


def adjunct_question(rng: Random) -> Node:
    if rng.random() < 0.55:
        frame, tense = rng.choice(_PLACING_ACTIONS), rng.choice(_WH_TENSES)
        question = clauses.event(rng, frame, tense, question=True, gap="oblique")
        return clauses.front(rng, question, "advmod", leaf("where", "ADV"))
    frame, tense = clauses.pick_event(rng)
    adverb = rng.choice(("why", "how", "when")) if tense == "Past" else "why"
    negative = adverb == "why" and (tense == "can" or rng.random() < 0.2)
    question = clauses.event(rng, frame, tense, negative=negative, question=True)
    return clauses.front(rng, question, "advmod", leaf(adverb, "ADV"))


def copular_question(rng: Random) -> Node:
    draw = rng.random()
    if draw < 0.5:
        head = leaf("where", "ADV")
        subject = phrases.subject(rng, rng.choice(("thing", "thing", "animal", "clothes")))
    elif draw < 0.6:
        head = phrases.determine(Node(Word("color", "color", "NOUN", "Number=Sing")), "what")
        subject = phrases.noun_phrase(rng, "thing", "definite", adjectives=0)
    elif draw < 0.68:
        head, _ = phrases.bare_noun(rng, CLASSES[phrases.pick_class(rng, "thing")])
        head.prepend("nmod:poss", leaf("whose", "PRON"))
        subject = leaf("these" if phrases.is_plural(head) else "this", "PRON")
    else:
        head = leaf("what" if draw < 0.93 else "who", "PRON")
        forms = ("that", "this", "that", "those") if draw < 0.93 else ("that", "this")
        subject = leaf(rng.choice(forms), "PRON")
    return clauses.fronted_predicate(rng, head, subject)
