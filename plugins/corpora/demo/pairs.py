"""Minimal pairs in the demo vocabulary: two sentences, of which only the first is grammatical."""

from collections.abc import Callable
from random import Random

from . import phrases
from .frames import ACTIONS, STATES, Frame
from .lexicon import CLASSES
from .morphology import pronoun, verb
from .tree import Word, spell

Pair = tuple[str, str]

_MAX_CONSECUTIVE_MISSES = 2000


def _plain_transitives(frames: tuple[Frame, ...], lemmas: str) -> tuple[Frame, ...]:
    return tuple(
        frame
        for frame in dict.fromkeys(frames)
        if frame.lemma in lemmas.split() and len(frame.complements) == 1 and frame.object_class
    )


# Verbs that double as nouns or prepositions are left out: "the boy like the dog" is a phrase.
_ACTIONS = _plain_transitives(ACTIONS, "eat get make find draw open hold build push fix carry pull")
_STATES = _plain_transitives(STATES, "want see have need hear remember")
_INTRANSITIVES = ("come", "sleep", "fall", "smile", "listen", "belong", "cry")


def _count_noun(rng: Random, group: str, plural: bool) -> tuple[Word, Word]:
    """A noun in the number asked for, then in the other number."""
    while True:
        noun = rng.choice(CLASSES[phrases.pick_class(rng, group)].nouns)
        if noun.singular and noun.plural:
            return (noun.plural, noun.singular) if plural else (noun.singular, noun.plural)


def _subject(rng: Random, frame: Frame) -> tuple[Word, Word]:
    return _count_noun(rng, frame.subject, plural=rng.random() < 0.5)


def _object(rng: Random, frame: Frame) -> str:
    return spell(phrases.noun_phrase(rng, frame.object_class or "thing", "definite"))


def _fill(template: str, good: str, bad: str) -> Pair:
    return template.replace("_", good), template.replace("_", bad)


def _agreeing(lemma: str, right: Word, wrong: Word) -> Pair:
    return verb(lemma, "Pres", right.agreement).form, verb(lemma, "Pres", wrong.agreement).form


def _subject_verb_agreement(rng: Random) -> Pair:
    frame = rng.choice(_STATES)
    noun, other = _subject(rng, frame)
    return _fill(f"the {noun.form} _ {_object(rng, frame)}.", *_agreeing(frame.lemma, noun, other))


def _agreement_across_pp(rng: Random) -> Pair:
    frame = rng.choice(_STATES)
    noun, other = _subject(rng, frame)
    preposition, group = rng.choice((("in", "vehicle"), ("with", "item"), ("with", "toy")))
    attractor, _ = _count_noun(rng, group, plural=other.agreement == "3Plur")
    template = f"the {noun.form} {preposition} the {attractor.form} _ {_object(rng, frame)}."
    return _fill(template, *_agreeing(frame.lemma, noun, other))


def _determiner_noun_agreement(rng: Random) -> Pair:
    plural = rng.random() < 0.5
    noun, other = _count_noun(rng, "sight", plural)
    # Not "that": "I see that dogs" starts a clause.
    opening = rng.choice(("look at _.", "I see _.", "do you like _?", "can you find _?"))
    determiner = rng.choice(("these", "those")) if plural else "this"
    return _fill(opening, f"{determiner} {noun.form}", f"{determiner} {other.form}")


def _auxiliary_agreement(rng: Random) -> Pair:
    auxiliary, frames, inflection = rng.choice((("be", _ACTIONS, "Prog"), ("do", _STATES, "Inf")))
    frame = rng.choice(frames)
    noun, other = _subject(rng, frame)
    template = f"_ the {noun.form} {verb(frame.lemma, inflection).form} {_object(rng, frame)}?"
    return _fill(template, *_agreeing(auxiliary, noun, other))


def _pronoun_case(rng: Random) -> Pair:
    lemma = rng.choice(("I", "he", "she", "we", "they"))
    nominative, accusative = pronoun(lemma, "Nom").form, pronoun(lemma, "Acc").form
    frame = rng.choice(_ACTIONS)
    if rng.random() < 0.5:
        template = f"_ {verb(frame.lemma, 'Past').form} {_object(rng, frame)}."
        return _fill(template, nominative, accusative)
    noun, _ = _subject(rng, frame)
    action = verb(rng.choice(("help", "hug", "kiss", "tickle", "call")), "Past").form
    return _fill(f"the {noun.form} {action} _.", accusative, nominative)


def _verb_form_after_auxiliary(rng: Random) -> Pair:
    frame = rng.choice(_ACTIONS)
    noun, _ = _subject(rng, frame)
    forms = verb(frame.lemma, "Inf").form, verb(frame.lemma, "Prog").form
    auxiliary = rng.choice(("can", "will", "should", "didn't"))
    if rng.random() < 0.5:
        auxiliary, forms = verb("be", "Pres", noun.agreement).form, (forms[1], forms[0])
    return _fill(f"the {noun.form} {auxiliary} _ {_object(rng, frame)}.", *forms)


def _argument_structure(rng: Random) -> Pair:
    frame = rng.choice(_ACTIONS)
    noun, _ = _subject(rng, frame)
    template = f"the {noun.form} {rng.choice(('can', 'will'))} _ {_object(rng, frame)}."
    return _fill(template, frame.lemma, rng.choice(_INTRANSITIVES))


def _word_order(rng: Random) -> Pair:
    frame = rng.choice(_ACTIONS)
    action, theme = frame.lemma, _object(rng, frame)
    # Not "will": "I will the door open" is English.
    template = rng.choice(("can you _?", "let's _.", "I can _.", "do you want to _?"))
    return _fill(template, f"{action} {theme}", f"{theme} {action}")


PARADIGMS: dict[str, Callable[[Random], Pair]] = {
    "subject_verb_agreement": _subject_verb_agreement,
    "agreement_across_pp": _agreement_across_pp,
    "determiner_noun_agreement": _determiner_noun_agreement,
    "auxiliary_agreement": _auxiliary_agreement,
    "pronoun_case": _pronoun_case,
    "verb_form_after_auxiliary": _verb_form_after_auxiliary,
    "argument_structure": _argument_structure,
    "word_order": _word_order,
}


def _balanced_pairs(paradigm: str, seed: int, count: int) -> list[Pair]:
    rng = Random(f"{seed} {paradigm}")
    pairs: dict[Pair, None] = {}
    shorter_wins = misses = 0
    while len(pairs) < count:
        good, bad = PARADIGMS[paradigm](rng)
        win = (len(good) < len(bad)) - (len(good) > len(bad))
        if (good, bad) not in pairs and abs(shorter_wins + win) <= 1:
            pairs[good, bad] = None
            shorter_wins, misses = shorter_wins + win, 0
        elif (misses := misses + 1) > _MAX_CONSECUTIVE_MISSES:
            raise ValueError(
                f"the demo grammar has only about {len(pairs)} {paradigm} pairs, not {count}"
            )
    return list(pairs)


def minimal_pairs(seed: int, per_paradigm: int) -> list[tuple[str, str, str]]:
    """Distinct (paradigm, grammatical, ungrammatical) triples.

    Both sentences have as many words, and within a paradigm the grammatical one has fewer letters
    as often as it has more, so that preferring short strings scores at chance.
    """
    return [
        (paradigm, good, bad)
        for paradigm in PARADIGMS
        for good, bad in _balanced_pairs(paradigm, seed, per_paradigm)
    ]
