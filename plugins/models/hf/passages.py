"""Babble from a model that writes running text."""

from collections.abc import Iterator
from itertools import pairwise

import harness
from harness.helpers.text import clean

from ..neural.causal import CausalNetwork
from ..neural.hardware import Hardware
from ..neural.rounds import Stop, sample_texts
from .splitting import sentence_starts


def babble_passages(
    network: CausalNetwork,
    babbling: harness.Babbling,
    hardware: Hardware,
    temperature: float,
    length: int,
) -> Iterator[str]:
    """From each passage, the sentences that begin within `length` tokens, written to their end.

    Cutting at a fixed length and dropping the tail would lose long sentences most often.
    """

    def split(tokens: list[int]) -> tuple[list[str], bool]:
        """The sentences that begin in time, and whether the last is known to have ended."""
        text, in_time = network.decode(tokens), len(network.decode(tokens[:length]))
        bounds = [*sentence_starts(text), len(text)]
        sentences = [text[a:b] for a, b in pairwise(bounds) if a < max(1, in_time)]
        return sentences, len(sentences) < len(bounds) - 1

    def is_due(tokens: list[int]) -> bool:
        sentences, has_ended = split(tokens)
        return has_ended or len(clean(sentences[-1])) > babbling.max_characters

    stop, typical_words = Stop(length, is_due), 8 + length // 2
    for tokens in sample_texts(network, babbling, hardware, temperature, stop, typical_words):
        yield from split(tokens)[0]
