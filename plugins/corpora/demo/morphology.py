"""Inflected verbs, pronouns and function words, with their UD features."""

from functools import cache

from .tree import Node, Word

_IRREGULAR_PAST = """
    break/broke bring/brought build/built buy/bought choose/chose come/came cut/cut do/did draw/drew
    drink/drank drive/drove eat/ate fall/fell feed/fed find/found fly/flew forget/forgot get/got
    give/gave go/went hang/hung have/had hear/heard hide/hid hold/held know/knew
    leave/left lose/lost make/made put/put read/read run/ran say/said see/saw shake/shook
    sing/sang sit/sat sleep/slept stand/stood swim/swam take/took think/thought
    throw/threw wake/woke wear/wore
"""
_PAST = dict(entry.split("/") for entry in _IRREGULAR_PAST.split())
_DOUBLING = "clap cut drop get forget hop hug pet put run sit slip stir swim trip"
_DOUBLES_FINAL_CONSONANT = frozenset(_DOUBLING.split())
MODALS = frozenset(["can", "will", "should", "could"])


def with_s(stem: str) -> str:
    if stem.endswith(("s", "x", "ch", "sh")):
        return stem + "es"
    return stem[:-1] + "ies" if _ends_in_consonant_y(stem) else stem + "s"


def _ends_in_consonant_y(stem: str) -> bool:
    return stem[-1] == "y" and stem[-2] not in "aeiou"


def _before_vowel(lemma: str) -> str:
    if lemma in _DOUBLES_FINAL_CONSONANT:
        return lemma + lemma[-1]
    return lemma if lemma.endswith("ee") else lemma.removesuffix("e")


def _past(lemma: str, agreement: str) -> str:
    if lemma == "be":
        return "was" if agreement in ("1Sing", "3Sing") else "were"
    if lemma in _PAST:
        return _PAST[lemma]
    return lemma[:-1] + "ied" if _ends_in_consonant_y(lemma) else _before_vowel(lemma) + "ed"


def _present(lemma: str, agreement: str) -> str:
    if lemma == "be":
        return {"1Sing": "am", "3Sing": "is"}.get(agreement, "are")
    if agreement != "3Sing":
        return lemma
    return {"have": "has", "do": "does", "go": "goes"}.get(lemma) or with_s(lemma)


@cache
def verb(lemma: str, inflection: str, agreement: str = "3Sing", upos: str = "VERB") -> Word:
    """Inflect as `Inf`, `Imp`, `Prog`, or as `Pres` or `Past` to agree with a subject."""
    if lemma in MODALS:
        return Word(lemma, lemma, "AUX", "VerbForm=Fin")
    if inflection == "Inf":
        return Word(lemma, lemma, upos, "VerbForm=Inf")
    if inflection == "Imp":
        return Word(lemma, lemma, upos, "Mood=Imp|VerbForm=Fin")
    if inflection == "Prog":
        return Word(_before_vowel(lemma) + "ing", lemma, upos, "Tense=Pres|VerbForm=Part")
    form = _past(lemma, agreement) if inflection == "Past" else _present(lemma, agreement)
    person, number = agreement[0], agreement[1:]
    feats = f"Mood=Ind|Number={number}|Person={person}|Tense={inflection}|VerbForm=Fin"
    return Word(form, lemma, upos, feats)


# Accusative, possessive and agreement of each nominative.
_PRONOUNS = {
    "I": ("me", "my", "1Sing"),
    "you": ("you", "your", "2Sing"),
    "he": ("him", "his", "3Sing"),
    "she": ("her", "her", "3Sing"),
    "it": ("it", "its", "3Sing"),
    "we": ("us", "our", "1Plur"),
    "they": ("them", "their", "3Plur"),
}


@cache
def pronoun(lemma: str, case: str) -> Word:
    """A personal pronoun in the case `Nom`, `Acc` or `Gen`."""
    accusative, possessive, agreement = _PRONOUNS[lemma]
    number = "" if lemma == "you" else f"|Number={agreement[1:]}"
    feats = f"Case={case}{number}|Person={agreement[0]}"
    if case == "Gen":
        return Word(possessive, possessive, "PRON", feats + "|Poss=Yes|PronType=Prs")
    form = lemma if case == "Nom" else accusative
    return Word(form, lemma, "PRON", feats + "|PronType=Prs", agreement)


_FEATURES = {
    "a an": "Definite=Ind|PronType=Art",
    "the": "Definite=Def|PronType=Art",
    "this that": "Number=Sing|PronType=Dem",
    "these those": "Number=Plur|PronType=Dem",
    "some another": "PronType=Ind",
    "what which who where why how when": "PronType=Int",
    "whose": "Poss=Yes|PronType=Int",
    "here": "PronType=Dem",
    "two three four five": "NumType=Card",
    "not n't": "Polarity=Neg",
    "more": "Degree=Cmp",
    "many": "Degree=Pos",
}
_FEATURES_OF = {form: feats for forms, feats in _FEATURES.items() for form in forms.split()}
_LEMMAS = {"an": "a", "these": "this", "those": "that", "n't": "not"}


@cache
def _function_word(form: str, upos: str) -> Word:
    feats = "_" if upos == "SCONJ" else _FEATURES_OF.get(form, "_")
    agreement = "3Plur" if "Number=Plur" in feats else "3Sing"
    attached = upos == "PUNCT" or form in ("n't", "'s")
    return Word(form, _LEMMAS.get(form, form), upos, feats, agreement, attached)


def leaf(form: str, upos: str) -> Node:
    """A new node for an uninflected word."""
    return Node(_function_word(form, upos))


@cache
def respelled(word: Word, form: str) -> Word:
    """The same word as it is written in a contraction."""
    return word._replace(form=form, attached=form.startswith("'"))
