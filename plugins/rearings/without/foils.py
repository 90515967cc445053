"""Minimal pairs for a single withheld word: in its place stands a word of another kind.

A swap would not do. It spoils the order of words that the learner has heard, so any learner would
prefer the original without knowing anything of the withheld word.
"""

from collections import Counter
from collections.abc import Iterator

import harness
from harness.helpers.text import split_punctuation

from .tags import tags_of_words

_SHARE_OF_USES = 0.9  # that must be matches, for the word itself to count as withheld
_FOILS = 10  # for each word. A rare foil would lose for its rarity alone.


def pairs_with_foils(text: harness.Sample, matches: harness.Matches) -> Iterator[tuple[str, str]]:
    """One for each distinct sentence in which the matched word is written as a word of its own.

    There are none if only some uses of the words are withheld, such as those with two objects.
    """
    [node] = matches.words
    forms = [form.lower() for form in matches.values(f"{node}.form")]
    uses, withheld = tags_of_words(text.treebank), set(forms)
    if len(forms) < _SHARE_OF_USES * sum(uses[form].total() for form in withheld):
        return
    matched = list(zip(forms, matches.values(f"{node}.upos"), strict=True))
    foils = {(form, tag): _foils(form, tag, uses, withheld) for form, tag in set(matched)}
    done = set()
    for index, (form, tag) in zip(matches.sentence_of.tolist(), matched, strict=True):
        good, choices = text.sentences[index], foils[form, tag]
        if good in done or not choices:
            continue
        foil = choices[text.job.rng.integers(len(choices))]
        if bad := _replaced(good, form, foil):
            done.add(good)
            yield good, bad


def _foils(form: str, tag: str, uses: dict[str, Counter[str]], withheld: set[str]) -> list[str]:
    """The words that are nearest to it in frequency, and never have its tag."""
    fit = [
        word
        for word, tags in uses.items()
        # A name would lose its capital.
        if word.isalpha() and word not in withheld and tag not in tags and "PROPN" not in tags
    ]
    frequency = uses[form].total()
    return sorted(fit, key=lambda word: (abs(uses[word].total() - frequency), word))[:_FOILS]


def _replaced(sentence: str, form: str, foil: str) -> str | None:
    tokens = sentence.split(" ")
    for place, token in enumerate(tokens):
        before, word, after = split_punctuation(token)
        if word.lower() == form:
            is_opening_capital = place == 0 and word[0].isupper()
            tokens[place] = before + (foil.capitalize() if is_opening_capital else foil) + after
            return " ".join(tokens)
    return None
