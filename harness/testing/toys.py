"""Plugins that take no time, for testing the others between them."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..plugin.corpus import Corpus
from ..plugin.job import Job
from ..plugin.model import Babbling, Model, Snapshot, Training
from ..plugin.parser import Parser, Word
from ..plugin.rearing import Rearing
from ..plugin.sample import Sample
from ..text.sentences import read_sentences, write_sentences

_LEXICON = {
    "DET": ["the", "a", "your", "that"],
    "ADJ": ["big", "little", "red", "wet", "sleepy"],
    "NOUN": ["dog", "ball", "baby", "cup", "duck", "book", "bear", "sock", "frog", "spoon"],
    "VERB": ["wants", "sees", "has", "likes", "finds", "drops"],
}
_TAGS = {word: tag for tag, words in _LEXICON.items() for word in words}
_MODIFIERS = {"DET": "det", "ADJ": "amod"}
_PATTERNS = (
    "DET NOUN VERB DET NOUN",
    "DET ADJ NOUN",
    "DET NOUN VERB DET ADJ NOUN",
    "DET ADJ NOUN VERB",
)


class ToyCorpus(Corpus):
    """Sentences such as `the dog wants a red ball.`"""

    size: int = 1_000
    """How many sentences."""

    def sentences(self) -> Iterator[str]:
        rng = random.Random(0)

        def word(tag: str) -> str:
            words = _LEXICON[tag]
            return rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)])[0]

        for _ in range(self.size):
            yield " ".join(map(word, rng.choice(_PATTERNS).split())) + "."


class ToyRearing(Rearing):
    """Withholds a random tenth of the distinct sentences."""

    salt: int = 0
    """Another value withholds other sentences."""

    def rear(self, text: Sample) -> list[int]:
        targets = set(self.targets(text))
        return [index for index in range(len(text.sentences)) if index not in targets]

    def targets(self, text: Sample) -> list[int]:
        lots = (random.Random(f"{each} {self.salt}").random() for each in text.sentences)
        return [index for index, lot in enumerate(lots) if lot < 0.1]


class ToyModel(Model):
    """Repeats its input, with fewer sentences scrambled at each stage."""

    stages: int = 3
    """How many snapshots."""

    def learn(self, training: Training) -> Iterator[Snapshot]:
        for stage in range(1, self.stages + 1):
            folder, noise = training.new_folder(), 1 - stage / self.stages
            write_sentences(folder / "memory.txt", [str(noise), *training.sentences])
            yield Snapshot(folder, stage * training.words, noise)

    def babble(self, snapshot: Path, babbling: Babbling) -> Iterator[str]:
        noise, *sentences = read_sentences(snapshot / "memory.txt")
        while True:
            words = random.choice(sentences).removesuffix(".").split()
            if random.random() < float(noise):
                random.shuffle(words)
            yield " ".join(words) + "."


class ToyParser(Parser):
    """Hangs modifiers on the next noun, and all else on the first verb."""

    def parse(self, sentences: Sequence[str], job: Job) -> Iterator[list[Word]]:
        for sentence in sentences:
            forms = sentence.removesuffix(".").split()
            tags = [_TAGS.get(form, "X") for form in forms]
            yield [_word(form, place, tags) for place, form in enumerate(forms)]


def _word(form: str, place: int, tags: list[str]) -> Word:
    tag = tags[place]
    root = next((tags.index(each) for each in ("VERB", "NOUN") if each in tags), 0)
    if place == root:
        head, relation = 0, "root"
    elif tag in _MODIFIERS and "NOUN" in tags[place:]:
        head, relation = tags.index("NOUN", place) + 1, _MODIFIERS[tag]
    else:
        head, relation = root + 1, "nsubj" if place < root else "obj"
    return Word(form, tag, head, relation, feats="Number=Sing" if tag == "NOUN" else "_")
