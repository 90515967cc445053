"""A speaker of `demo` who makes one known error in every sentence."""

from collections.abc import Callable, Iterator
from pathlib import Path

import harness
from harness.helpers.text import attach_punctuation, read_sentences, write_sentences

_GENERATED_WORDS = 400_000
_OTHER_NUMBER = {"is": "are", "are": "is", "was": "were", "were": "was", "does": "do"}
_OTHER_CASE = {"I": "me", "he": "him", "she": "her", "we": "us", "they": "them"}

Error = Callable[[list[str], harness.Token], list[str] | None]
"""From a sentence's forms and one of its words, the spoilt forms. None if it does not apply."""


class Planted(harness.Model):
    """Stage 1 says fresh `demo` sentences as they are, and stage 2 the same ones with an error."""

    error: str = "agreement"
    """Which error. Each is a function of this file."""

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        heard = set(training.sentences)
        right, wrong = [], []
        for sentence in harness.open_corpus(f"demo:size={_GENERATED_WORDS}").trees():
            # A contraction cannot be moved or replaced as a word can.
            if sentence.text in heard or "'" in sentence.text:
                continue
            forms = [word.form for word in sentence]
            attempts = (ERRORS[self.error](forms, word) for word in sentence)
            if spoilt := next(filter(None, attempts), None):
                right.append(sentence.text)
                wrong.append(attach_punctuation(" ".join(spoilt)))
        for stage, sentences in enumerate([right, wrong], 1):
            folder = training.new_folder()
            write_sentences(folder / "sentences.txt", sentences)
            yield harness.Snapshot(folder, stage)

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        while True:
            yield from read_sentences(snapshot / "sentences.txt")


def determiner_last(forms: list[str], word: harness.Token) -> list[str] | None:
    """`find ball the`"""
    if word.relation != "det":
        return None
    at, end = word.position - 1, word.head.position
    return [*forms[:at], *forms[at + 1 : end], word.form, *forms[end:]]


def object_first(forms: list[str], word: harness.Token) -> list[str] | None:
    """`you the ball found`"""
    if word.relation != "obj" or word.position < word.head.position:
        return None
    at, end = word.head.position - 1, word.position
    return [*forms[:at], *forms[at + 1 : end], word.head.form, *forms[end:]]


def doubled_auxiliary(forms: list[str], word: harness.Token) -> list[str] | None:
    """`you can can find it`"""
    return _in_place(forms, word, word.form, word.form) if word.relation == "aux" else None


def missing_copula(forms: list[str], word: harness.Token) -> list[str] | None:
    """`the ball red`"""
    return _in_place(forms, word) if word.relation == "cop" else None


def missing_article(forms: list[str], word: harness.Token) -> list[str] | None:
    """`you found ball`"""
    return _in_place(forms, word) if word.form == "a" else None


def agreement(forms: list[str], word: harness.Token) -> list[str] | None:
    """`the ball are red`"""
    other = _OTHER_NUMBER.get(word.form)
    return _in_place(forms, word, other) if other else None


def pronoun_case(forms: list[str], word: harness.Token) -> list[str] | None:
    """`him found it`"""
    other = _OTHER_CASE.get(word.form)
    return _in_place(forms, word, other) if other else None


def verb_form(forms: list[str], word: harness.Token) -> list[str] | None:
    """`he is find it`"""
    is_progressive = word.upos == "VERB" and word.form.endswith("ing") and word.form != word.lemma
    return _in_place(forms, word, word.lemma) if is_progressive else None


def nonsense(forms: list[str], word: harness.Token) -> list[str] | None:
    """`you ate the kitchen`"""
    is_object = word.relation == "obj" and word.upos == "NOUN" and "Sing" in word.feats
    return _in_place(forms, word, "kitchen") if is_object else None


def _in_place(forms: list[str], word: harness.Token, *others: str) -> list[str]:
    return [*forms[: word.position - 1], *others, *forms[word.position :]]


_OF_ORDER = (determiner_last, object_first, doubled_auxiliary, missing_copula, missing_article)
_OF_WORDS = (agreement, pronoun_case, verb_form, nonsense)
ERRORS: dict[str, Error] = {each.__name__: each for each in (*_OF_ORDER, *_OF_WORDS)}
