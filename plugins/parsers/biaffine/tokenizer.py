"""Cutting sentences into tokens, and tokens into words."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..examples import Sentence, Token, sometimes_shuffled, words_of, written
from . import boundaries
from .boundaries import (
    CAPITAL,
    CASELESS,
    DIGIT,
    JOINED,
    LISTED_END,
    SMALL,
    SPACE,
    TOKEN_END,
    WORD_END,
    Characters,
)

_PASSES = 6
_MOST_CHARACTERS = 3_000_000
"""Training on more would take over a gigabyte of memory."""
_SHARE_REWRITTEN = 0.15
_LONGEST_MEAN_WORD = 4
"""In Chinese or Japanese with spaces further apart than this, they part phrases, not words."""


@dataclass(frozen=True)
class Tokenized:
    """The tokens and words of many sentences, end to end."""

    forms: pa.Array
    """The words."""
    lengths: NDArray[np.int64]
    """The number of words in each sentence."""
    tokens: pa.Array
    token_lengths: NDArray[np.int64]
    """The number of words in each token."""
    space_after: NDArray[np.bool_]
    """For each token."""

    def by_sentence(self, values: pa.Array) -> pa.Array:
        """A value for each word, as a list for each sentence."""
        return pa.ListArray.from_arrays(np.append(0, self.lengths.cumsum()), values)


@dataclass(frozen=True)
class Tokenizer:
    weights: NDArray[np.float32]
    listed: dict[str, list[str]]
    """The words of the tokens that are not spelt as their words are."""
    unspaced: bool
    """Whether the language is written without spaces."""

    @classmethod
    def train(cls, sentences: Sequence[Sentence], rng: np.random.Generator) -> Self:
        tokens = [token for sentence in sentences for token in sentence]
        unspaced = sum(token.after_space for token in tokens) < len(tokens) / 5
        variants = [variant for each in sentences for variant in _variants(each, unspaced)]
        random.shuffle(variants)
        texts = [written(variant) for variant in variants]
        kept = np.searchsorted(np.cumsum([len(text) for text in texts]), _MOST_CHARACTERS) + 1
        characters = Characters.of(texts[:kept])
        gap = [JOINED] * len(boundaries.GAP)
        labels = gap.copy()
        for variant in variants[:kept]:
            for token in variant:
                labels += _labels(token)
            labels += gap
        weights = boundaries.learn(characters, np.array(labels), _PASSES, rng)
        return cls(weights, _most_common_words(tokens), unspaced)

    def __call__(self, sentences: Sequence[str]) -> Tokenized:
        """The sentences must be clean."""
        characters = Characters.of(sentences)
        labels = boundaries.predict(self.weights, characters)
        sizes = np.array([len(sentence) + len(boundaries.GAP) for sentence in sentences])
        sentence_of = np.repeat(np.arange(len(sentences)), sizes)
        if self.unspaced:
            labels[np.flatnonzero(_inside_spaced_words(characters, sentence_of))] = JOINED

        piece_ends, token_ends = np.flatnonzero(labels), np.flatnonzero(labels >= TOKEN_END)
        pieces = _cut(characters, piece_ends)
        is_listed = labels[piece_ends] == LISTED_END
        spelt_out = [self._spell_out(piece) for piece in pieces.filter(is_listed).to_pylist()]
        pieces = pc.replace_with_mask(pieces, is_listed, pa.array(spelt_out, pa.string()))
        words = pc.split_pattern(pieces, "\t")
        words_so_far = words.offsets.to_numpy()[1:]
        token_lengths = np.diff(words_so_far[labels[piece_ends] >= TOKEN_END], prepend=0)
        lengths = np.bincount(sentence_of[token_ends], token_lengths, len(sentences))
        return Tokenized(
            forms=words.flatten(),
            lengths=lengths.astype(np.int64),
            tokens=_cut(characters, token_ends),
            token_lengths=token_lengths,
            space_after=characters.blank[token_ends + 1],
        )

    def _spell_out(self, token: str) -> str:
        return "\t".join(self.listed.get(token) or self.listed.get(token.lower()) or [token])


def _cut(characters: Characters, ends: NDArray[np.int64]) -> pa.Array:
    """The text without its spaces, cut after the given characters."""
    codes = np.insert(characters.codes, ends + 1, ord("\t"))
    codes = codes[np.insert(~characters.blank, ends + 1, True)]
    return pc.split_pattern(pa.array([codes.tobytes().decode("utf-32-le")]), "\t").flatten()[:-1]


def _inside_spaced_words(
    characters: Characters, sentence_of: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """The places between two letters, in those sentences that someone has spaced into words."""
    kind, following, next_but_one = (
        np.roll(characters.kinds, -offset)[: len(sentence_of)] for offset in range(3)
    )
    # A space beside a Latin word or a number is usual in text that is otherwise unspaced.
    is_foreign = np.isin([kind, next_but_one], [SMALL, CAPITAL, DIGIT]).any(axis=0)
    spaces = np.bincount(sentence_of, (following == SPACE) & ~is_foreign)
    letters = np.bincount(sentence_of, kind == CASELESS)
    is_spaced = (spaces > 0) & (letters <= _LONGEST_MEAN_WORD * (spaces + 1))
    return is_spaced[sentence_of] & (kind <= DIGIT) & (following <= DIGIT)


def _variants(sentence: Sentence, unspaced: bool) -> Iterator[Sentence]:
    """The sentence, and at times the forms that it takes in transcripts, controls and babble."""
    yield sentence
    if not unspaced and (shuffled := sometimes_shuffled(sentence)) is not sentence:
        yield shuffled
    if random.random() < _SHARE_REWRITTEN:
        yield [token._replace(text=_lower(token.text)) for token in sentence]
    if random.random() < _SHARE_REWRITTEN and len(sentence) > 1:
        yield sentence[:-1]
    if random.random() < _SHARE_REWRITTEN:
        yield [Token(word.form, place > 0, [word]) for place, word in enumerate(words_of(sentence))]


def _lower(text: str) -> str:
    """In lower case, unless that changes its length, as it does for Turkish `İ`."""
    return text.lower() if len(text.lower()) == len(text) else text


def _is_listed(token: Token) -> bool:
    if len(token.words) == 1:
        return False
    return "".join(_lower(word.form) for word in token.words) != _lower(token.text)


def _labels(token: Token) -> list[int]:
    """For the token's characters, and for the space before it if there is one."""
    labels = [JOINED] if token.after_space else []
    if len(token.words) == 1 or _is_listed(token):
        labels += [JOINED] * len(token.text)
    else:
        for word in token.words:
            labels += [JOINED] * (len(word.form) - 1) + [WORD_END]
    labels[-1] = LISTED_END if _is_listed(token) else TOKEN_END
    return labels


def _most_common_words(tokens: Sequence[Token]) -> dict[str, list[str]]:
    counts: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for token in filter(_is_listed, tokens):
        counts[token.text][tuple(word.form for word in token.words)] += 1
    return {text: list(found.most_common(1)[0][0]) for text, found in counts.items()}
