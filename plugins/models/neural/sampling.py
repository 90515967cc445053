"""The sampling loop: many streams at once, each running from one sentence into the next."""

import heapq
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

_STEPS_AT_ONCE = 32  # between two copies from the device


@torch.inference_mode()
def sample_sentences(
    advance: Callable[[Tensor], Tensor],
    end: int,
    streams: int,
    max_tokens: int,
    temperature: float,
    device: torch.device,
) -> Iterator[list[int]]:
    """Yield sentences without their end mark, in the order in which they were begun.

    `advance` takes each stream's last token, at first the end mark, and gives the logits of the
    next. A sentence is ended by force once it has more than `max_tokens`.
    """
    tokens = torch.full((streams,), end, device=device)
    lengths = torch.zeros_like(tokens)
    unfinished: list[list[int]] = [[] for _ in range(streams)]
    begun, now = [0] * streams, 0
    finished: list[tuple[int, int, list[int]]] = []
    while True:
        drawn = []
        for _ in range(_STEPS_AT_ONCE):
            tokens = _draw(advance(tokens), temperature).masked_fill_(lengths > max_tokens, end)
            lengths = (lengths + 1) * (tokens != end)
            drawn.append(tokens)
        block = torch.stack(drawn, dim=1).cpu().numpy()  # [streams, steps]
        rows = block.tolist()
        for stream, step in np.argwhere(block == end).tolist():
            sentence = unfinished[stream] + rows[stream][max(0, begun[stream] - now) : step]
            heapq.heappush(finished, (begun[stream], stream, sentence))
            unfinished[stream], begun[stream] = [], now + step + 1
        for stream, row in enumerate(rows):
            unfinished[stream] += row[max(0, begun[stream] - now) :]
        now += _STEPS_AT_ONCE
        earliest_unfinished = min(begun)
        while finished and finished[0][0] < earliest_unfinished:
            yield heapq.heappop(finished)[2]


def _draw(logits: Tensor, temperature: float) -> Tensor:
    """One token a row, by inverting the cumulative distribution: one random number a draw."""
    cumulative = torch.softmax(logits.float() / temperature, dim=-1).cumsum(dim=-1)
    points = (1 - torch.rand(len(logits), 1, device=logits.device)) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, points).squeeze(1).clamp_(max=logits.shape[1] - 1)
