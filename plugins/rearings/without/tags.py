"""Which parts of speech each word has."""

from collections import Counter, defaultdict

import harness


def tags_of_words(treebank: harness.Treebank) -> dict[str, Counter[str]]:
    """For each lower-cased word, how often it has each tag."""
    tags_of_word: dict[str, Counter[str]] = defaultdict(Counter)
    columns = (treebank.words[name].to_pylist() for name in ("form", "upos"))
    for form, tag in zip(*columns, strict=True):
        tags_of_word[form.lower()][tag] += 1
    return tags_of_word
