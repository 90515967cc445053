"""Where words end: a perceptron that labels each character by the characters around it."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from harness.helpers.compiling import cached_njit

from .vocabulary import fold

JOINED, WORD_END, TOKEN_END, LISTED_END = range(4)
"""What follows a character. In `can't`, a word ends after `ca`, and the token after `t`.
A listed token, such as `au`, is not spelt as its words are (`à le`), so it is looked up."""

GAP = "\n" * 4
"""Put around each sentence, so that no feature reaches into the next."""

_TABLE_BITS = 19
WEIGHTS_SHAPE = (1 << _TABLE_BITS, 4)
_MULTIPLIER = np.uint32(0x9E3779B1)  # 2³² over the golden ratio, which spreads hashes evenly
_MARGIN = 20.0
_LETTER_WINDOWS = (
    (-1, -1), (0, 0), (1, 1), (2, 2), (-1, 0), (0, 1), (1, 2),
    (-2, 0), (-1, 1), (0, 2), (1, 3), (-1, 2),
)  # fmt: skip
_KIND_WINDOWS = ((0, 1), (-1, 2), (-2, 3))
_KINDS = ("Ll", "Lu", "Lo", "M", "N", "P", "S", "Z", "\n")
"""Unicode's categories, or their first letters, and the gap between sentences."""
SMALL, CAPITAL, CASELESS, MARK, DIGIT, PUNCTUATION, SYMBOL, SPACE, EDGE = range(len(_KINDS))

Hashes = NDArray[np.uint32]


@dataclass(frozen=True)
class Characters:
    """Clean sentences, end to end."""

    codes: Hashes
    letters: Hashes
    """The code points, in lower case."""
    kinds: Hashes

    @classmethod
    def of(cls, sentences: Sequence[str]) -> Self:
        text = GAP + GAP.join(sentences) + GAP
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        letters, kinds = np.zeros((2, codes.max() + 1), np.uint32)
        for code in np.flatnonzero(np.bincount(codes)):
            letters[code], kinds[code] = ord(fold(chr(code))[0]), _kind(chr(code))
        return cls(codes, letters[codes], kinds[codes])

    @property
    def blank(self) -> NDArray[np.bool_]:
        return self.kinds >= SPACE


def _kind(character: str) -> int:
    if character == "\n":
        return EDGE
    if character in "\u200c\u200d":  # joiners, as in Persian words and in emoji
        return MARK
    category = unicodedata.category(character)
    known = (kind for kind, name in enumerate(_KINDS) if category.startswith(name))
    return next(known, CASELESS if category.startswith("L") else SYMBOL)


def predict(weights: NDArray[np.float32], characters: Characters) -> NDArray[np.int64]:
    """A label for each character, which always ends a token before a space."""
    scores = np.zeros((len(characters.codes), weights.shape[1]), np.float32)
    for rows in _rows(characters):
        scores += weights.take(rows, axis=0)
    scores[np.roll(characters.blank, -1), :TOKEN_END] = -np.inf
    labels: NDArray[np.int64] = scores.argmax(axis=1)
    labels[characters.blank | (np.roll(characters.kinds, -1) == MARK)] = JOINED
    return labels


def learn(
    characters: Characters, labels: NDArray[np.int64], passes: int, rng: np.random.Generator
) -> NDArray[np.float32]:
    visible = np.flatnonzero(~characters.blank)
    order = np.concatenate([rng.permutation(visible).astype(np.int32) for _ in range(passes)])
    weights, average = np.zeros((2, *WEIGHTS_SHAPE), np.float32)
    _perceptron(weights, average, np.stack(list(_rows(characters)), axis=1), labels, order)
    return average


def _rows(characters: Characters) -> Iterator[Hashes]:
    """For each feature, every character's row of the weights."""
    for number, (first, *others) in enumerate(_features(characters), 1):
        hashes = (first ^ np.uint32(number << 21)) * _MULTIPLIER  # code points have 21 bits
        for part in others:
            hashes ^= part
            hashes *= _MULTIPLIER
        yield hashes >> np.uint32(32 - _TABLE_BITS)


def _features(characters: Characters) -> Iterator[list[Hashes]]:
    """A chunk is what stands between spaces, and a run what stands between any non-letters."""
    letters, kinds, blank = characters.letters, characters.kinds, characters.blank
    letter = {offset: np.roll(letters, -offset) for offset in range(-2, 4)}
    kind = {offset: np.roll(kinds, -offset) for offset in range(-2, 4)}
    for first, last in _LETTER_WINDOWS:
        yield [letter[offset] for offset in range(first, last + 1)]
    for first, last in _KIND_WINDOWS:
        yield [kind[offset] for offset in range(first, last + 1)]
    yield [kind[-1], letter[0], kind[1], kind[2]]
    yield [kind[-1], kind[0], letter[1], kind[2], kind[3]]

    chunk_so_far, chunk_to_come = _either_side(letters, blank)
    run_so_far, run_to_come = _either_side(letters, kinds > DIGIT)
    yield [chunk_so_far, letter[1]]
    yield [letter[0], chunk_to_come]
    yield [run_so_far, kind[1]]
    yield [run_so_far, letter[1], np.roll(run_to_come, -1)]

    places = np.arange(len(letters))
    before = np.maximum.accumulate(np.where(blank, places, 0))
    after = np.minimum.accumulate(np.where(blank, places, places[-1])[::-1])[::-1]
    yield [run_so_far, letter[1], chunk_so_far[before - 1]]
    yield [run_so_far, letter[1], run_to_come[after]]
    # These tell an address such as `http://a.org/b-c` from words that punctuation joins.
    opening = chunk_so_far[np.minimum(before + 4, after)]
    yield [kind[0], kind[1], opening]
    yield [kind[0], kind[1], np.minimum((after - before) // 3, 10).astype(np.uint32)]


def _either_side(letters: Hashes, stops: NDArray[np.bool_]) -> tuple[Hashes, Hashes]:
    """Hashes of the letters since the last stop, and of the later ones up to the next stop."""
    backwards = _running_hashes(letters[::-1].copy(), stops[::-1].copy())
    return _running_hashes(letters, stops), np.roll(backwards[::-1], -1)


@cached_njit()
def _running_hashes(letters: Hashes, stops: NDArray[np.bool_]) -> Hashes:
    hashes = letters.copy()
    for place in range(1, len(letters)):
        if not stops[place] and not stops[place - 1]:
            hashes[place] += hashes[place - 1] * _MULTIPLIER
    return hashes


@cached_njit()
def _perceptron(
    weights: NDArray[np.float32],
    average: NDArray[np.float32],
    rows: Hashes,
    labels: NDArray[np.int64],
    order: NDArray[np.int32],
) -> None:
    """An update counts towards the average over all steps for as long as it is in force."""
    for step, place in enumerate(order):
        right = labels[place]
        for rival in range(weights.shape[1]):
            if rival == right:
                continue
            lead = 0.0
            for row in rows[place]:
                lead += weights[row, right] - weights[row, rival]
            if lead < _MARGIN:
                for row in rows[place]:
                    weights[row, right] += 1
                    weights[row, rival] -= 1
                    average[row, right] += 1 - step / len(order)
                    average[row, rival] -= 1 - step / len(order)
