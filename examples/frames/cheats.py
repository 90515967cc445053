"""Learners that know no grammar, and only rearrange what they have heard."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import harness
from harness.helpers.text import read_sentences, split_punctuation, write_sentences

Sentences = list[list[str]]


class Cheat(harness.Model):
    """Makes new sentences by a trick."""

    trick: Literal["template", "swap", "neighbour", "glue", "filler"] = "swap"
    """Which trick. Each is a function of this file."""

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        folder = training.new_folder()
        write_sentences(folder / "heard.txt", training.sentences)
        yield harness.Snapshot(folder, training.words)

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        heard = [sentence.split() for sentence in read_sentences(snapshot / "heard.txt")]
        return map(" ".join, _TRICKS[self.trick](heard))


def template(heard: Sentences) -> Iterator[list[str]]:
    """The commonest opening, then `the X and the Y`, with any words that followed `the`."""
    openings = Counter(tuple(words[:2]) for words in heard if words[2:3] == ["the"])
    [(opening, _)] = openings.most_common(1)
    nouns = [_bare(words[-1]) for words in heard if words[-2:-1] == ["the"]]
    while True:
        yield [*opening, "the", random.choice(nouns), "and", "the", f"{random.choice(nouns)}."]


def swap(heard: Sentences) -> Iterator[list[str]]:
    """An input sentence with one word replaced by any word of the input."""
    every_word = [_bare(word) for words in heard for word in words]
    while True:
        words = random.choice(heard)
        yield _replaced(words, random.randrange(len(words)), random.choice(every_word))


def neighbour(heard: Sentences) -> Iterator[list[str]]:
    """The same, but the new word has been heard between the same two neighbours."""
    between = defaultdict(list)
    for words in heard:
        for place, word in enumerate(words):
            between[_neighbours(words, place)].append(_bare(word))
    while True:
        words = random.choice(heard)
        place = random.randrange(len(words))
        yield _replaced(words, place, random.choice(between[_neighbours(words, place)]))


def glue(heard: Sentences) -> Iterator[list[str]]:
    """Two input sentences as one."""
    while True:
        *first, last = random.choice(heard)
        yield [*first, _bare(last), *random.choice(heard)]


def filler(heard: Sentences) -> Iterator[list[str]]:
    """An input sentence after `oh`."""
    while True:
        yield ["oh", *random.choice(heard)]


def _bare(word: str) -> str:
    return split_punctuation(word)[1]


def _neighbours(words: list[str], place: int) -> tuple[str, str]:
    padded = ["", *words, ""]
    return padded[place], padded[place + 2]


def _replaced(words: list[str], place: int, word: str) -> list[str]:
    opening, _, closing = split_punctuation(words[place])
    return [*words[:place], opening + word + closing, *words[place + 1 :]]


_TRICKS = {each.__name__: each for each in (template, swap, neighbour, glue, filler)}
