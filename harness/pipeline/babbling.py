"""The step in which a snapshot babbles."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ..base.errors import Undefined
from ..engine.steps import Artifact, action
from ..plugin.job import Job, job_fields
from ..plugin.model import Babbling, Model
from ..plugin.returns import checked_babble
from ..study.settings import Sampling
from ..text.sampling import take_words
from ..text.sentences import clean, count_words, has_word
from ..text.storage import TextFacts, save_text, table_of_sentences
from .texts import sample_size

_PATIENCE = 5  # times the characters needed


@dataclass(frozen=True)
class Limits:
    """How long a babbled sentence may be, judging by the input."""

    max_characters: int
    cut: bool
    """Whether a longer one is cut, and not discarded."""
    word_length: float
    """In characters, with the space after it."""

    @classmethod
    def of(cls, split: Artifact, sizing: Sampling) -> Self:
        input, cut = TextFacts.load(split.path / "training"), sizing.overlong == "cut"
        typical = input.characters / input.sentences + 2 * input.character_sd
        word_length = (input.characters + input.sentences) / input.words
        return cls(math.ceil(typical) if cut else input.longest, cut, word_length)

    def fitted(self, sentence: str, length: int) -> str:
        """The sentence as it is used, given its length as it was written. Empty if it is not."""
        if length <= self.max_characters:
            return sentence
        return sentence[: self.max_characters].rstrip() if self.cut else ""


@dataclass
class Babble:
    sentences: list[str] = field(default_factory=list)
    overlong: int | None = 0
    undefined: str | None = None
    """Why there are no sentences, if there are none."""


@action(2)
def babble(
    job: Job, model: Model, snapshot: Artifact, split: Artifact, sizing: Sampling, draw: int
) -> None:
    words, limits = sample_size(sizing.babble_words, split), Limits.of(split, sizing)
    said = collect_babble(job, model, snapshot.path, words, limits, draw)
    table = table_of_sentences(said.sentences)
    save_text(job.folder, table, undefined=said.undefined, overlong=said.overlong)


def collect_babble(
    job: Job, model: Model, snapshot: Path, words: int, limits: Limits, draw: int = 1
) -> Babble:
    """Exactly `words` words of babble, or none."""
    budget = _PATIENCE * (words * limits.word_length + limits.max_characters)
    characters = words_so_far = overlong = 0

    def usable(raw: Iterable[str]) -> Iterator[str]:
        nonlocal characters, words_so_far, overlong
        for written in raw:
            # Judged before cleaning, which could shrink one that was ended by force to the limit.
            length = len(written.rstrip("\n"))
            characters += min(length, limits.max_characters) + 1
            if length > limits.max_characters:
                overlong += 1
            sentence = limits.fitted(clean(written), length)
            if has_word(sentence):
                words_so_far += count_words(sentence)
                job.progress(words_so_far, words)
                yield sentence
            if characters > budget:
                return

    babbling = Babbling(
        **job_fields(job), words=words, max_characters=limits.max_characters, draw=draw
    )
    try:
        sentences = take_words(usable(checked_babble(model, snapshot, babbling)), words)
    except Undefined as reason:
        return Babble(overlong=None, undefined=str(reason))
    if words_so_far >= words:
        return Babble(sentences, overlong)
    end = "gave up" if characters > budget else "ran out"
    return Babble([], overlong, f"babbling {end} at {words_so_far:,} of {words:,} words")
