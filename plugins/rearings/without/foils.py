"""Minimal pairs for a single withheld word: in its place stands a word of another kind.

A swap would not do. It spoils the order of words that the learner has heard, so any learner would
prefer the original without knowing anything of the withheld word.
"""

from collections import defaultdict
from collections.abc import Iterator

import harness
from harness.helpers.text import split_punctuation


def pairs_with_foils(text: harness.Sample, matches: harness.Matches) -> Iterator[tuple[str, str]]:
    """One for each distinct sentence in which the matched word is written as a word of its own."""
    [node] = matches.words
    forms, tags = matches.values(f"{node}.form"), matches.values(f"{node}.upos")
    tags_of_word, withheld = _tags_of_words(text.treebank), {form.lower() for form in forms}
    foils = {
        tag: sorted(w for w, own in tags_of_word.items() if tag not in own and w not in withheld)
        for tag in set(tags)
    }
    done = set()
    for index, form, tag in zip(matches.sentence_of.tolist(), forms, tags, strict=True):
        good = text.sentences[index]
        if good not in done and foils[tag]:
            foil = foils[tag][text.job.rng.integers(len(foils[tag]))]
            if bad := _replaced(good, form, foil):
                done.add(good)
                yield good, bad


def _tags_of_words(treebank: harness.Treebank) -> dict[str, set[str]]:
    tags_of_word = defaultdict(set)
    columns = (treebank.words[name].to_pylist() for name in ("form", "upos"))
    for form, tag in zip(*columns, strict=True):
        if form.isalpha() and tag != "PROPN":  # a name would lose its capital
            tags_of_word[form.lower()].add(tag)
    return tags_of_word


def _replaced(sentence: str, form: str, foil: str) -> str | None:
    tokens = sentence.split(" ")
    for place, token in enumerate(tokens):
        before, word, after = split_punctuation(token)
        if word.lower() == form.lower():
            is_opening_capital = place == 0 and word[0].isupper()
            tokens[place] = before + (foil.capitalize() if is_opening_capital else foil) + after
            return " ".join(tokens)
    return None
