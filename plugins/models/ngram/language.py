"""A distribution over all sentences: n-grams of known tokens, over a model of any token at all."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

import harness
from harness.helpers.files import read_versioned

from .kneser_ney import ABSENT, Floats, Integers, KneserNey
from .tokens import Coded, Unit, encode, join

_FORMAT = 1
_SPELLING_ORDER = 4
_SENTENCES_AT_ONCE = 8_192


@dataclass(frozen=True)
class Language:
    types: list[str]
    ngrams: KneserNey
    spelling: "Language | None"
    """What word unigrams back off to. Character unigrams back off to all of Unicode, evenly."""

    @classmethod
    def fit(cls, text: Coded, unit: Unit, order: int, discount: float | None = None) -> Self:
        ngrams = KneserNey.fit(text.stream, order, discount)
        types = text.types[: ngrams.vocabulary]
        if unit == "characters":
            return cls(types, ngrams, None)
        # Each word counts once, since a new word looks like the rare ones, not the frequent.
        spelling = cls.fit(encode(types, "characters"), "characters", _SPELLING_ORDER)
        return cls(types, ngrams, spelling)

    @property
    def unit(self) -> Unit:
        return "words" if self.spelling else "characters"

    def score(self, sentences: Sequence[str]) -> Floats:
        """The log probability of each sentence, end mark included."""
        text = encode(sentences, self.unit)
        sentence_of = np.cumsum(text.stream[:-1] == 0) - 1
        return np.asarray(np.bincount(sentence_of, self.score_tokens(text)), np.float64)

    def score_tokens(self, text: Coded) -> Floats:
        """The log probability of each token after the first."""
        numbers = np.array([self._numbers.get(token, ABSENT) for token in text.types])
        if self.spelling:
            log_base = self.spelling.score(text.types)
        else:
            log_base = np.full(len(text.types), -math.log(sys.maxunicode + 1))
        return self.ngrams.log_probabilities(numbers[text.stream], log_base[text.stream])

    def babble(self, rng: np.random.Generator, max_characters: int) -> Iterator[str]:
        types, unit = list(self.types), self.unit
        base = self._base_sampler(types, rng, max_characters)
        while True:
            numbers, lengths = self.ngrams.sample(_SENTENCES_AT_ONCE, max_characters + 1, rng, base)
            tokens = [types[number] for number in numbers.tolist()]
            for start, end in pairwise([0, *np.cumsum(lengths).tolist()]):
                yield join(tokens[start:end], unit)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        described = {"format": _FORMAT, "unit": self.unit, "types": self.types}
        (folder / "model.json").write_text(json.dumps(described, ensure_ascii=False), "utf-8")
        arrays = {field.name: getattr(self.ngrams, field.name) for field in fields(KneserNey)}
        save_file(arrays, folder / "ngrams.safetensors")
        if self.spelling:
            self.spelling.save(folder / "spelling")

    @classmethod
    def load(cls, folder: Path) -> Self:
        described = read_versioned(folder / "model.json", _FORMAT)
        path = folder / "ngrams.safetensors"
        try:
            arrays = load_file(path)
        except (SafetensorError, FileNotFoundError):
            raise harness.HarnessError(
                f"{path}: damaged or gone. Restore it from a copy."
            ) from None
        spelling = cls.load(folder / "spelling") if described["unit"] == "words" else None
        return cls(described["types"], KneserNey(**arrays), spelling)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.types)}

    def _base_sampler(
        self, types: list[str], rng: np.random.Generator, max_characters: int
    ) -> Callable[[int], Integers]:
        """Draws tokens from below the unigrams, and appends the new ones to `types`."""
        if not self.spelling:
            # Most of Unicode is unassigned, so babble keeps to the characters that were seen.
            return lambda count: rng.integers(len(types), size=count)
        words = self.spelling.babble(rng, max_characters)

        def number(word: str) -> int:
            if word in self._numbers:
                return self._numbers[word]
            types.append(word)
            return len(types) - 1

        return lambda count: np.fromiter(map(number, islice(words, count)), np.int64)
