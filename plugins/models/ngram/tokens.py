"""From sentences to tokens and back, with nothing lost, so that a score is that of the text."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, count
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from harness.helpers.text import split_punctuation

Unit = Literal["words", "characters"]

END = ""
# A clean sentence holds no control character, so these two cannot clash with its text.
_BREAK = "\n"
_GLUE = "\x01"  # on the side where a mark touches its word
_SENTENCES_AT_ONCE = 100_000


class Coded(NamedTuple):
    types: list[str]
    """In order of first appearance, so the start of a text has the first types. `END` is 0."""
    stream: NDArray[np.int32]
    """With `END` before the first sentence and after each."""


def encode(sentences: Sequence[str], unit: Unit) -> Coded:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    numbered = cache(lambda word: [numbers[token] for token in _tokens_of(word)])
    pieces = [np.array([numbers[END]], np.int32)]
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        lines = [*sentences[start : start + _SENTENCES_AT_ONCE], ""]
        if unit == "characters":
            pieces.append(_numbered_characters(_BREAK.join(lines), numbers))
        else:
            words = f" {_BREAK} ".join(lines).split(" ")
            pieces.append(np.fromiter(chain.from_iterable(map(numbered, words)), np.int32))
    return Coded(list(numbers), np.concatenate(pieces))


def _numbered_characters(text: str, numbers: defaultdict[str, int]) -> NDArray[np.int32]:
    coded = pa.array(np.frombuffer(text.encode("utf-32-le"), np.uint32)).dictionary_encode()
    characters = map(chr, coded.dictionary.to_pylist())
    own_numbers = [numbers[END if each == _BREAK else each] for each in characters]
    return np.asarray(np.take(own_numbers, coded.indices.to_numpy()), np.int32)


def join(tokens: list[str], unit: Unit) -> str:
    if unit == "characters":
        return "".join(tokens)
    return " ".join(tokens).replace(f" {_GLUE}", "").replace(f"{_GLUE} ", "").replace(_GLUE, "")


def _tokens_of(word: str) -> list[str]:
    """`(swims).` is three tokens, so that its `swims` is the same word as any other."""
    if word == _BREAK:
        return [END]
    opening, core, closing = split_punctuation(word)
    if not core:
        return [word] if word else []
    tokens = [core]
    if opening:
        tokens.insert(0, opening + _GLUE)
    if closing:
        tokens.append(_GLUE + closing)
    return tokens
