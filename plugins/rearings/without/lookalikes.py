"""Estimating how many matches the parser missed, from sentences that are worded like matches.

If `want to go` is a match in most other sentences that have these words, it probably is one here
too. The share of such lookalikes that the filter caught stands for its share of all matches.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

import harness

_FEWEST_WITNESSES = 2  # other distinct sentences in which a wording is a match
_FEWEST_LOOKALIKES = 20

Wording = tuple[str, ...]


@dataclass(frozen=True)
class Lookalikes:
    caught: int
    missed: dict[int, Wording]
    """By the index of a sentence that was not caught: the words that look like a match."""

    def slipped_through(self, caught_in_all: int) -> harness.Mean | harness.Undefined:
        """How many matches were not caught, if the lookalikes are a fair sample of them."""
        total = self.caught + len(self.missed)
        if self.caught < _FEWEST_LOOKALIKES:
            return harness.Undefined("too few matches are worded alike to estimate it")
        share = harness.Mean.of_share(len(self.missed), total)
        assert share.low is not None
        assert share.high is not None
        odds = (each / (1 - each) for each in (share, share.low, share.high))
        return harness.Mean(*(caught_in_all * each for each in odds))


def find_lookalikes(
    text: harness.Sample, matches: harness.Matches, caught: Collection[int]
) -> Lookalikes:
    """Each distinct sentence counts once, and is no witness for itself."""
    first = {sentence: index for index, sentence in reversed(list(enumerate(text.sentences)))}
    distinct = set(first.values())
    matched = _wordings_of_matches(text.treebank, matches, distinct)
    holders = _holders(text.treebank, matched, distinct)
    lookalikes: dict[int, Wording] = {}
    for wording, sentences in holders.items():
        for sentence in sentences:
            witnesses = len(matched[wording]) - (sentence in matched[wording])
            if witnesses >= _FEWEST_WITNESSES and witnesses > (len(sentences) - 1) / 2:
                lookalikes[sentence] = wording
    missed = {index: lookalikes[index] for index in sorted(lookalikes) if index not in caught}
    return Lookalikes(len(lookalikes) - len(missed), missed)


def _wordings_of_matches(
    treebank: harness.Treebank, matches: harness.Matches, among: set[int]
) -> dict[Wording, set[int]]:
    """The words from a match's first to its last, and the sentences in which they are a match."""
    codes, forms = treebank.column("form")
    words = np.array(list(matches.words.values()))
    firsts, lasts = words.min(axis=0), words.max(axis=0)
    matched = defaultdict(set)
    for sentence, first, last in zip(matches.sentence_of.tolist(), firsts, lasts, strict=True):
        if sentence in among and first >= 0:
            matched[tuple(forms[code].lower() for code in codes[first : last + 1])].add(sentence)
    return {wording: own for wording, own in matched.items() if len(own) >= _FEWEST_WITNESSES}


def _holders(
    treebank: harness.Treebank, wordings: Collection[Wording], among: set[int]
) -> dict[Wording, set[int]]:
    """The sentences that have each wording."""
    lengths = defaultdict(set)
    for wording in wordings:
        lengths[wording[0]].add(len(wording))
    holders = defaultdict(set)
    for sentence, forms in enumerate(treebank.split("form")):
        if sentence not in among:
            continue
        words = tuple(form.lower() for form in forms)
        for start, word in enumerate(words):
            for length in lengths.get(word, ()):
                if (wording := words[start : start + length]) in wordings:
                    holders[wording].add(sentence)
    return holders
