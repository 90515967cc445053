"""A text as spans of tokens, for a network that reads each sentence on its own."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_SENTENCES_AT_ONCE = 20_000  # a tokenizer's answer takes a kilobyte for each


@dataclass(frozen=True)
class Spans:
    """Each is a sentence, or as much of it as a network can read at once."""

    text: NDArray[np.int32]
    """The tokens of them all."""
    starts: Integers
    lengths: Integers
    """How many tokens each reads. One more follows them, which is only predicted."""
    given: Integers
    """How many of the first tokens are only read, not predicted."""

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Integers | slice) -> Self:
        starts, lengths, given = self.starts[chosen], self.lengths[chosen], self.given[chosen]
        return replace(self, starts=starts, lengths=lengths, given=given)

    @property
    def predicted(self) -> Integers:
        """How many tokens each predicts."""
        return self.lengths + 1 - self.given


def recalled(context: int) -> int:
    """How many tokens a full context keeps, behind the start mark, in order to go on."""
    return context // 2


def _spans_within(tokens: list[int], context: int) -> Iterator[tuple[list[int], int]]:
    """Overlapping spans that between them predict each token once, each with its `given`."""
    yield tokens[: context + 1], 1
    kept = recalled(context)
    for first in range(context + 1, len(tokens), context - kept):
        yield [tokens[0], *tokens[first - kept : first + context - kept]], kept + 1


class EncodedText:
    """Each distinct sentence is encoded once. In alphabetical order, neighbours begin alike."""

    def __init__(
        self,
        sentences: Sequence[str],
        encode: Callable[[Sequence[str]], Iterable[list[int]]],
        context: int,
    ) -> None:
        distinct = sorted(set(sentences))
        ranks = {sentence: rank for rank, sentence in enumerate(distinct)}
        self.ranks = np.array([ranks[sentence] for sentence in sentences])
        """Each sentence's place among the distinct ones."""
        text, counts, sizes, given = array("i"), [], [], []
        for start in range(0, len(distinct), _SENTENCES_AT_ONCE):
            for tokens in encode(distinct[start : start + _SENTENCES_AT_ONCE]):
                spans = list(_spans_within(tokens, context))
                counts.append(len(spans))
                for own_tokens, own_given in spans:
                    text.extend(own_tokens)
                    sizes.append(len(own_tokens))
                    given.append(own_given)
        lengths = np.array(sizes) - 1
        self.spans = Spans(np.array(text, np.int32), _starts(lengths + 1), lengths, np.array(given))
        self.span_counts = np.array(counts)
        """For each distinct sentence."""

    def spans_of(self, ranks: Integers) -> Integers:
        """The numbers of these sentences' spans, one sentence after another."""
        firsts, counts = _starts(self.span_counts)[ranks], self.span_counts[ranks]
        return np.repeat(firsts - _starts(counts), counts) + np.arange(counts.sum())


def _starts(lengths: Integers) -> Integers:
    """Where each piece starts, if they are laid end to end."""
    return np.cumsum(lengths) - lengths
