"""Drawing sentences up to a number of words, and splitting a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from .sentences import count_words

_BATCH = 200_000
_TRIES_TO_FILL = 200


def take_words(sentences: Iterable[str], words: int) -> list[str]:
    """The first sentences, up to `words` words.

    A sentence that would overshoot is passed over for a later one that fits, so that samples
    come out at exactly the same size.
    """
    taken, passed_over = [], 0
    for sentence in sentences:
        length = count_words(sentence)
        if length <= words:
            taken.append(sentence)
            words -= length
        else:
            passed_over += 1
        if words == 0 or passed_over == _TRIES_TO_FILL:
            break
    return taken


def in_random_order(sentences: Sequence[str], rng: np.random.Generator) -> Iterator[str]:
    return (sentences[index] for index in rng.permutation(len(sentences)))


def draw(sentences: Iterable[str], words: int | None, rng: np.random.Generator) -> list[str]:
    """A uniform sample without replacement, in random order. Holds little more than the sample."""
    if words is None:
        every = list(sentences)  # in the same order as below, for a limit that is not reached
        return [every[index] for index in np.argsort(rng.random(len(every)), kind="stable")]
    kept: list[str] = []
    lots, lengths, cutoff = np.empty(0), np.empty(0, np.int64), 1.0
    source = iter(sentences)
    while batch := list(islice(source, _BATCH)):
        new_lots = rng.random(len(batch))
        drawn = np.flatnonzero(new_lots <= cutoff)
        kept += [batch[index] for index in drawn]
        lots = np.append(lots, new_lots[drawn])
        lengths = np.append(lengths, [count_words(batch[index]) for index in drawn])
        order = np.argsort(lots, kind="stable")
        enough = np.searchsorted(lengths[order].cumsum(), words) + _TRIES_TO_FILL
        if enough < len(order):
            order = order[:enough]
            cutoff = lots[order[-1]]
        kept, lots, lengths = [kept[index] for index in order], lots[order], lengths[order]
    return take_words(kept, words)


def split(sentences: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Training, validation and test sentences, 80/10/10, from a list in random order."""
    tenth = len(sentences) // 10
    return sentences[2 * tenth :], sentences[:tenth], sentences[tenth : 2 * tenth]


def shuffle_words(sentence: str, rng: np.random.Generator) -> str:
    """The words in random order. Final punctuation stays final: only the order is to differ."""
    body = sentence.rstrip(".?!…。？！ ") or sentence  # noqa: RUF001
    return " ".join(in_random_order(body.split(" "), rng)) + sentence[len(body) :]
