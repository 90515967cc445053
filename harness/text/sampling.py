"""Drawing sentences up to a number of words, and splitting a corpus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .sentences import count_words

T = TypeVar("T")
Lots = Callable[[list[Any]], NDArray[np.float64]]
"""Gives each of a batch of sentences a random number from 0 to 1. The lowest are drawn first."""

_BATCH = 200_000
_TRIES_TO_FILL = 200


def take_words(
    sentences: Iterable[T], words: int, words_in: Callable[[Any], int] = count_words
) -> list[T]:
    """The first sentences, up to `words` words.

    A sentence that would overshoot is passed over for a later one that fits, so that samples
    come out at exactly the same size.
    """
    taken, passed_over = [], 0
    for sentence in sentences:
        length = words_in(sentence)
        if length <= words:
            taken.append(sentence)
            words -= length
        else:
            passed_over += 1
        if words == 0 or passed_over == _TRIES_TO_FILL:
            break
    return taken


def in_random_order(items: Sequence[T], rng: np.random.Generator) -> Iterator[T]:
    return (items[index] for index in rng.permutation(len(items)))


def of_same_lengths(
    models: Sequence[int], pool: Sequence[int], lengths: Sequence[int], rng: np.random.Generator
) -> list[int]:
    """For each sentence of `models`, another from `pool` of its length, or else the nearest.

    Sentences are indices into `lengths`. None is drawn twice, so the pool must be large enough.
    """
    by_length: dict[int, list[int]] = {}
    for sentence in in_random_order(pool, rng):
        by_length.setdefault(lengths[sentence], []).append(sentence)
    drawn, unmatched = [], []
    for length in (lengths[sentence] for sentence in models):
        if by_length.get(length):
            drawn.append(by_length[length].pop())
        else:
            unmatched.append(length)
    for length in unmatched:
        left = [each for each, sentences in by_length.items() if sentences]
        nearest = min(left, key=lambda each: abs(each - length))
        drawn.append(by_length[nearest].pop())
    return drawn


def lots_by_sentence(rng: np.random.Generator) -> Lots:
    return lambda batch: rng.random(len(batch))


def lots_by_document(rng: np.random.Generator, document_of: Callable[[Any], int]) -> Lots:
    """A document's sentences share one lot. Documents are numbered from 0."""
    lots = np.empty(0)

    def of_batch(batch: list[Any]) -> NDArray[np.float64]:
        nonlocal lots
        documents = np.array([document_of(each) for each in batch], np.int64)
        lots = np.append(lots, rng.random(max(0, documents.max(initial=-1) + 1 - len(lots))))
        return lots[documents]

    return of_batch


def draw(
    sentences: Iterable[T],
    words: int | None,
    lots_of: Lots,
    words_in: Callable[[Any], int] = count_words,
) -> list[T]:
    """A sample without replacement, in the order of its lots. Holds little more than the sample."""
    if words is None:
        every = list(sentences)  # in the same order as below, for a limit that is not reached
        return [every[index] for index in np.argsort(lots_of(every), kind="stable")]
    kept: list[T] = []
    lots, lengths, cutoff = np.empty(0), np.empty(0, np.int64), 1.0
    source = iter(sentences)
    while batch := list(islice(source, _BATCH)):
        new_lots = lots_of(batch)
        drawn = np.flatnonzero(new_lots <= cutoff)
        kept += [batch[index] for index in drawn]
        lots = np.append(lots, new_lots[drawn])
        lengths = np.append(lengths, [words_in(batch[index]) for index in drawn])
        order = np.argsort(lots, kind="stable")
        enough = np.searchsorted(lengths[order].cumsum(), words) + _TRIES_TO_FILL
        if enough < len(order):
            order = order[:enough]
            cutoff = lots[order[-1]]
        kept, lots, lengths = [kept[index] for index in order], lots[order], lengths[order]
    return take_words(kept, words, words_in)


def cuts_between_sentences(sentences: int) -> tuple[int, int]:
    """Where the validation text ends, and then the test text. The rest is for training."""
    tenth = sentences // 10
    return tenth, 2 * tenth


def cuts_between_documents(documents: Sequence[int], lengths: Sequence[int]) -> tuple[int, int]:
    """The same, at the ends of documents that lie nearest to each tenth of the words.

    Both arguments have a value for each sentence, and there are at least three documents.
    """
    ends = np.flatnonzero(np.diff(documents)) + 1
    words_before, tenth = np.cumsum(lengths)[ends - 1], sum(lengths) / 10
    first = int(np.abs(words_before[:-1] - tenth).argmin())
    test_words = words_before[first + 1 :] - words_before[first]
    second = first + 1 + int(np.abs(test_words - tenth).argmin())
    return int(ends[first]), int(ends[second])


def shuffle_words(sentence: str, rng: np.random.Generator) -> str:
    """The words in random order. Final punctuation stays final: only the order is to differ."""
    body = sentence.rstrip(".?!…。？！ ") or sentence  # noqa: RUF001
    return " ".join(in_random_order(body.split(" "), rng)) + sentence[len(body) :]
