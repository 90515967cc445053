"""The sampling loop: many streams at once, each running from one sentence into the next."""

import heapq
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor

from .hardware import cache_sized

WAITING = -1
"""In place of a token, from a stream that has yet to begin its next sentence."""

Draw = Callable[[Tensor], Tensor]
"""From logits to one token a row."""
Advance = Callable[[Tensor, Draw], Tensor]
"""From each stream's last token, at first the end mark, to its next."""

_BLOCK = 256  # tokens of a large vocabulary


@torch.inference_mode()
def sample_sentences(
    advance: Advance,
    end: int,
    streams: int,
    max_tokens: int,
    temperature: float,
    device: torch.device,
    steps_at_once: int = 32,
) -> Iterator[list[int]]:
    """Yield sentences without their end mark, in the order in which they were begun.

    A sentence is ended by force once it has more than `max_tokens`. Tokens are copied from the
    device after every `steps_at_once` steps.
    """
    draw = partial(_draw, temperature=temperature)
    tokens = torch.full((streams,), end, device=device)
    lengths = torch.zeros_like(tokens)
    unfinished: list[list[int]] = [[] for _ in range(streams)]
    begun, now = [0] * streams, 0
    finished: list[tuple[int, int, list[int]]] = []
    while True:
        drawn = []
        for _ in range(steps_at_once):
            tokens = advance(tokens, draw).masked_fill_(lengths > max_tokens, end)
            lengths = (lengths + (tokens != WAITING)) * (tokens != end)
            drawn.append(tokens)
        block = torch.stack(drawn, dim=1).cpu().numpy()  # [streams, steps]
        rows = block.tolist()
        for stream, step in np.argwhere(block == end).tolist():
            sentence = unfinished[stream] + rows[stream][max(0, begun[stream] - now) : step]
            heapq.heappush(finished, (begun[stream], stream, sentence))
            unfinished[stream], begun[stream] = [], now + step + 1
        for stream, row in enumerate(rows):
            unfinished[stream] += row[max(0, begun[stream] - now) :]
        now += steps_at_once
        earliest_unfinished = min(begun)
        while finished and finished[0][0] < earliest_unfinished:
            sentence = heapq.heappop(finished)[2]
            yield sentence[sentence.count(WAITING) :]


def _draw(logits: Tensor, temperature: float) -> Tensor:
    if logits.shape[1] < 2 * _BLOCK:
        return _in_proportion(torch.softmax(logits.float() / temperature, dim=-1))
    return torch.cat([_draw_by_blocks(part, temperature) for part in cache_sized(logits)])


def _draw_by_blocks(logits: Tensor, temperature: float) -> Tensor:
    """A block of the vocabulary and then a token in it, since a long running sum is slow."""
    rows, size = logits.shape
    weights = logits.new_empty(rows, size + -size % _BLOCK, dtype=torch.float32)
    weights[:, :size], weights[:, size:] = logits, -torch.inf
    weights.sub_(weights.amax(dim=1, keepdim=True)).div_(temperature).exp_()
    blocks = weights.view(rows, -1, _BLOCK)
    block = _in_proportion(blocks.sum(dim=2))
    return block * _BLOCK + _in_proportion(blocks[torch.arange(rows), block])


def _in_proportion(weights: Tensor) -> Tensor:
    """One column a row, by inverting the cumulative distribution: one random number a draw."""
    cumulative = weights.cumsum(dim=-1)
    points = (1 - torch.rand(len(weights), 1, device=weights.device)) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, points).squeeze(1).clamp_(max=weights.shape[1] - 1)
