"""Interpolated Kneser–Ney over a stream of token numbers.

All n-grams form one trie. Node 0 is the empty context, and the others follow in the order of their
keys, `parent * vocabulary + token`, so that the children of a node lie together. Token 0 ends a
sentence, and as a context it starts one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Integers = NDArray[np.integer]
Floats = NDArray[np.float64]

ABSENT = -1
_ROOT, _SENTENCE_START = 0, 1
_DEFAULT_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True)
class KneserNey:
    keys: Integers
    counts: Integers
    """How many different tokens precede each n-gram; where none can, how often it occurs."""
    suffixes: Integers
    """The node of each n-gram without its first token."""
    level_ends: Integers
    """Where the nodes of each length end, from length 0."""
    discounts: Floats
    """For each length from 1, what is taken from a count of 1, of 2, and of 3 or more."""

    @classmethod
    def fit(cls, stream: Integers, order: int, discount: float | None = None) -> Self:
        vocabulary, tokens = int(stream.max()) + 1, stream[1:]
        keys, suffixes, ends = [np.array([ABSENT])], [np.array([ABSENT])], [1]
        # The longest n-gram so far that ends at each token.
        longest = np.full(len(tokens), _ROOT, np.int32)
        contexts: Integers = longest.copy()
        for length in range(1, order + 1):
            has_context = contexts != ABSENT
            if not has_context.any():  # no sentence is this long
                break
            distinct, which = _unique(_key(contexts[has_context], tokens[has_context], vocabulary))
            keys.append(distinct)
            suffixes.append(np.empty(len(distinct), np.int32))
            suffixes[-1][which] = longest[has_context]
            nodes = np.full(len(tokens), ABSENT, np.int32)
            nodes[has_context] = longest[has_context] = which + ends[-1]
            ends.append(ends[-1] + len(distinct))
            contexts = _next_contexts(nodes, stream, length)
        suffix = np.concatenate(suffixes)
        counts = np.bincount(longest, minlength=len(suffix))
        counts += np.bincount(suffix[1:], minlength=len(suffix))
        discounts = [
            (discount,) * 3 if discount else _estimate_discounts(counts[start:end])
            for start, end in pairwise(ends)
        ]
        return cls(
            keys=np.concatenate(keys),
            counts=counts.astype(np.int32),
            suffixes=suffix.astype(np.int32),
            level_ends=np.array(ends),
            discounts=np.array(discounts),
        )

    @property
    def vocabulary(self) -> int:
        return int(self.level_ends[1]) - 1

    def log_probabilities(self, stream: Integers, log_base: Floats) -> Floats:
        """For each token after the first. An unseen one is `ABSENT`.

        `log_base` has each token's probability in the distribution below the unigrams.
        """
        shares, backoffs = self._weights
        tokens = stream[1:]
        # The probability is `counted + left * base`, kept apart because `base` may underflow.
        counted, left = np.zeros(len(tokens)), np.ones(len(tokens))
        contexts = np.full(len(tokens), _ROOT)
        for length in range(1, len(self.level_ends)):
            places = np.flatnonzero(contexts != ABSENT)
            nodes = np.full(len(tokens), ABSENT)
            found = nodes[places] = self._children(contexts[places], tokens[places])
            backoff = backoffs[contexts[places]]
            counted[places] = (
                np.where(found == ABSENT, 0, shares[found]) + backoff * counted[places]
            )
            left[places] *= backoff
            contexts = _next_contexts(nodes, stream, length)
        with np.errstate(divide="ignore"):
            return np.logaddexp(np.log(counted), np.log(left) + log_base[1:])

    def sample(
        self, count: int, limit: int, rng: np.random.Generator, base: Callable[[int], Integers]
    ) -> tuple[Integers, Integers]:
        """The tokens of `count` sentences, one after another, and how many each has.

        `base` draws so many tokens from the distribution below the unigrams; it may number new
        ones past the vocabulary. A sentence is cut at `limit` tokens.
        """
        alive, states = np.arange(count), np.full(count, _SENTENCE_START)
        lengths = np.zeros(count, np.int64)
        steps: list[tuple[Integers, Integers]] = []
        while len(alive) and len(steps) < limit:
            tokens = self._draw(states, rng)
            escaped = np.flatnonzero(tokens == ABSENT)
            tokens[escaped] = base(len(escaped))
            alive, states, tokens = (each[tokens != 0] for each in (alive, states, tokens))
            states = self._advance(states, tokens)
            lengths[alive] += 1
            steps.append((alive, tokens))
        starts, written = np.cumsum(lengths) - lengths, np.empty(lengths.sum(), np.int64)
        for position, (sentences, tokens) in enumerate(steps):
            written[starts[sentences] + position] = tokens
        return written, lengths

    @cached_property
    def _weights(self) -> tuple[Floats, Floats]:
        """Each n-gram's discounted share of its context, and what each context leaves over."""
        parents, counts, nodes = self.keys[1:] // self.vocabulary, self.counts[1:], len(self.keys)
        levels = np.repeat(np.arange(len(self.discounts)), np.diff(self.level_ends))
        taken = self.discounts[levels, np.minimum(counts, 3) - 1]
        totals, freed = np.bincount(parents, counts, nodes), np.bincount(parents, taken, nodes)
        backoffs = np.divide(freed, totals, out=np.ones(nodes), where=totals > 0)
        return np.append(0, (counts - taken) / totals[parents]), backoffs

    @cached_property
    def _cumulative_shares(self) -> Floats:
        return np.cumsum(self._weights[0])

    @cached_property
    def _first_children(self) -> Integers:
        return np.searchsorted(self.keys, np.arange(len(self.keys) + 1) * self.vocabulary)

    def _children(self, parents: Integers, tokens: Integers) -> Integers:
        wanted = _key(parents, tokens, self.vocabulary)
        found = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        seen = (tokens != ABSENT) & (tokens < self.vocabulary) & (self.keys[found] == wanted)
        return np.where(seen, found, ABSENT)

    def _draw(self, states: Integers, rng: np.random.Generator) -> Integers:
        """A token after each state, or `ABSENT` where even the unigrams pass the choice on."""
        cumulative, first = self._cumulative_shares, self._first_children

        def pick(_: Integers, contexts: Integers) -> Integers:
            point = cumulative[first[contexts] - 1] + rng.random(len(contexts))
            nodes = np.searchsorted(cumulative, point, side="right")
            return np.where(nodes < first[contexts + 1], nodes, ABSENT)

        nodes = self._backing_off(states, pick)
        return np.where(nodes == ABSENT, ABSENT, self.keys[nodes] % self.vocabulary)

    def _advance(self, states: Integers, tokens: Integers) -> Integers:
        """The longest known context after each state's next token."""
        nodes = self._backing_off(states, lambda at, contexts: self._children(contexts, tokens[at]))
        nodes = np.where(nodes >= self.level_ends[-2], self.suffixes[nodes], nodes)
        return np.maximum(nodes, _ROOT)

    def _backing_off(
        self, contexts: Integers, attempt: Callable[[Integers, Integers], Integers]
    ) -> Integers:
        """The first node that `attempt` finds, as each context is shortened down to nothing."""
        nodes, places = np.full(len(contexts), ABSENT), np.arange(len(contexts))
        while len(places):
            found = nodes[places] = attempt(places, contexts)
            again = (found == ABSENT) & (contexts != _ROOT)
            places, contexts = places[again], self.suffixes[contexts[again]].astype(np.int64)
        return nodes


def _key(parents: Integers, tokens: Integers, vocabulary: int) -> NDArray[np.int64]:
    keys = parents.astype(np.int64)
    keys *= vocabulary  # in place, as there may be one for each token of the input
    keys += tokens
    return keys


def _next_contexts(nodes: Integers, stream: Integers, length: int) -> Integers:
    """Each token's context of `length`, given the n-gram of that length that ends at each."""
    at_start = _SENTENCE_START if length == 1 else ABSENT
    return np.where(stream[:-1] == 0, at_start, np.roll(nodes, 1))


def _unique(keys: Integers) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """As `np.unique` with its inverse, but it sorts only the distinct keys."""
    hashed = pa.array(keys).dictionary_encode()
    distinct, ranks = np.unique(hashed.dictionary.to_numpy(), return_inverse=True)
    return distinct, ranks.astype(np.int32)[hashed.indices.to_numpy()]


def _estimate_discounts(counts: Integers) -> tuple[float, ...]:
    """Chen and Goodman's estimates, unless the text is too small or too regular for them."""
    n = np.bincount(np.minimum(counts, 5), minlength=5).tolist()
    if not all(n[1:5]):
        return _DEFAULT_DISCOUNTS
    # n[k] is the number of n-grams that occur k times.
    estimates = tuple(k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3))
    return estimates if min(estimates) > 0 else _DEFAULT_DISCOUNTS
