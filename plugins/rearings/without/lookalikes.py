"""Estimating how many matches the parser missed, from sentences that are worded like matches.

If `want to go` is a match in most other sentences that have these words, it probably is one here
too. The share of such lookalikes that the filter caught stands for its share of all matches.
A parser seldom errs on a set phrase, so looser wordings such as `VERB me the NOUN` count as well.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

import harness

from .tags import tags_of_words

_FEWEST_WITNESSES = 2  # other distinct sentences in which a wording is a match
_FEWEST_LOOKALIKES = 20
_OPEN_CLASSES = {"ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB"}

Wording = tuple[str, ...]


@dataclass(frozen=True)
class Lookalikes:
    caught: int
    missed: dict[int, Wording]
    """By the index of a sentence that was not caught: the words that look like a match."""

    def slipped_through(self, caught_in_all: int) -> float | harness.Undefined:
        """How many matches were not caught, if the lookalikes are a fair sample of them.

        It has no interval: the sample is only roughly fair, which matters more than its size.
        """
        if self.caught < _FEWEST_LOOKALIKES:
            return harness.Undefined("too few matches are worded alike to estimate it")
        return caught_in_all * len(self.missed) / self.caught


def find_lookalikes(
    text: harness.Sample, matches: harness.Matches, caught: Collection[int]
) -> Lookalikes:
    """Each distinct sentence counts once. Those with the very words of a match come first."""
    exact = _distinct_sentences(text)
    classes = _usual_open_classes(text.treebank)
    loose = {
        index: tuple(classes.get(word, word) for word in words) for index, words in exact.items()
    }
    spans = _spans(text.treebank, matches)
    lookalikes = _lookalikes(exact, spans)
    for index, wording in _lookalikes(loose, spans).items():
        lookalikes.setdefault(index, wording)
    missed = {index: wording for index, wording in lookalikes.items() if index not in caught}
    return Lookalikes(len(lookalikes) - len(missed), missed)


def _distinct_sentences(text: harness.Sample) -> dict[int, Wording]:
    """The lower-cased words of each sentence, by the index at which it first stands."""
    seen, distinct = set(), {}
    for index, forms in enumerate(text.treebank.split("form")):
        if text.sentences[index] not in seen:
            seen.add(text.sentences[index])
            distinct[index] = tuple(form.lower() for form in forms)
    return distinct


def _usual_open_classes(treebank: harness.Treebank) -> dict[str, str]:
    """By each word's commonest tag, since its tag in a missed match may be the very mistake."""
    usual = {word: tags.most_common(1)[0][0] for word, tags in tags_of_words(treebank).items()}
    return {word: tag for word, tag in usual.items() if tag in _OPEN_CLASSES}


def _spans(treebank: harness.Treebank, matches: harness.Matches) -> list[tuple[int, slice]]:
    """Each match's sentence, and the stretch of it from the match's first word to its last."""
    words = np.array(list(matches.words.values()))
    starts = treebank.starts[matches.sentence_of]
    firsts, lasts = words.min(axis=0) - starts, words.max(axis=0) - starts
    places = zip(matches.sentence_of.tolist(), firsts.tolist(), lasts.tolist(), strict=True)
    # A match with the anchor starts before its sentence, and has no wording.
    return [(index, slice(first, last + 1)) for index, first, last in places if first >= 0]


def _lookalikes(
    sentences: Mapping[int, Wording], spans: list[tuple[int, slice]]
) -> dict[int, Wording]:
    """The sentences with a wording that is a match in most others. None is its own witness."""
    matched = defaultdict(set)
    for index, span in spans:
        if index in sentences:
            matched[sentences[index][span]].add(index)
    common = {wording for wording, own in matched.items() if len(own) >= _FEWEST_WITNESSES}
    lookalikes = {}
    for wording, holders in _holders(sentences, common).items():
        for index in holders:
            witnesses, others = len(matched[wording]), len(holders) - 1
            if index in matched[wording]:
                witnesses -= 1
            if witnesses >= _FEWEST_WITNESSES and witnesses > others / 2:
                lookalikes[index] = wording
    return dict(sorted(lookalikes.items()))


def _holders(
    sentences: Mapping[int, Wording], wordings: Collection[Wording]
) -> dict[Wording, set[int]]:
    """The sentences that have each wording."""
    lengths = defaultdict(set)
    for wording in wordings:
        lengths[wording[0]].add(len(wording))
    holders = defaultdict(set)
    for index, words in sentences.items():
        for start, word in enumerate(words):
            for length in lengths.get(word, ()):
                if (wording := words[start : start + length]) in wordings:
                    holders[wording].add(index)
    return holders
