"""Whether a sample is words at all. Parsed gibberish has catenae too, and so has a ρ."""

from collections import Counter
from pathlib import Path

import numpy as np

from harness import Treebank, Undefined
from harness.helpers.text import count_words, read_sentences, write_sentences

_VOCABULARY = "vocabulary.txt"


def save_vocabulary(input: Treebank, folder: Path) -> None:
    write_sentences(folder / _VOCABULARY, sorted(_words(input)))


def share_unknown(sample: Treebank, folder: Path) -> float | Undefined:
    """The share of the parser's words that the input lacks, whatever their case."""
    words, known = _words(sample), set(read_sentences(folder / _VOCABULARY))
    if not words:
        return Undefined("the sample has no word")
    return sum(count for word, count in words.items() if word not in known) / words.total()


def _words(treebank: Treebank) -> Counter[str]:
    forms = treebank.column("form")
    words: Counter[str] = Counter()
    for form, count in zip(forms.values, np.bincount(forms.codes).tolist(), strict=False):
        if count and count_words(form):
            words[form.lower()] += count
    return words
