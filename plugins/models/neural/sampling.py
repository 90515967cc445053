"""The sampling loop: many streams at once, each running from one sentence into the next."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .graphs import Function, Replayed, can_replay
from .hardware import cache_sized

WAITING = -1
"""In place of a token, from a stream that has yet to begin its next sentence."""

Draw = Callable[[Tensor], Tensor]
"""From logits to one token a row."""
Advance = Callable[[Tensor, Draw], Tensor]
"""From each stream's last token, at first the end mark, to its next."""

_BLOCK = 256  # tokens of a large vocabulary


def sample_sentences(
    advance: Advance,
    end: int,
    streams: int,
    max_tokens: int,
    temperature: float,
    device: torch.device,
    steps_at_once: int = 32,
    is_replayable: bool = False,
) -> Iterator[list[int]]:
    """Yield sentences without their end mark, in the order in which they were begun.

    A sentence is ended by force once it has more than `max_tokens`. Tokens are copied from the
    device after every `steps_at_once` steps. Those can be one graph on a GPU, if `advance` is
    declared to meet the terms of `graphs.Replayed`.
    """
    draw = partial(_draw, temperature=temperature)

    @torch.inference_mode()
    def steps(tokens: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        drawn = []
        for _ in range(steps_at_once):
            tokens = advance(tokens, draw).masked_fill_(lengths > max_tokens, end)
            lengths = (lengths + (tokens != WAITING)) * (tokens != end)
            drawn.append(tokens)
        return torch.stack(drawn, dim=1), tokens, lengths

    run: Function = Replayed(steps, device) if is_replayable and can_replay(device) else steps
    tokens = torch.full((streams,), end, device=device)
    lengths = torch.zeros_like(tokens)
    transcript = _Transcript(streams, end)
    while True:
        block, tokens, lengths = run(tokens, lengths)
        yield from transcript.extend(block.int().cpu().numpy())


class _Transcript:
    """What the streams have written, from the earliest sentence that is not yet handed out."""

    def __init__(self, streams: int, end: int) -> None:
        self.end = end
        self.blocks = [np.full((streams, 1), end, np.int32)]
        self.last_ends = np.zeros(streams, np.int64)
        """The step of each stream's last end mark. Its unfinished sentence begins after that."""
        self.steps = 1

    def extend(self, block: NDArray[np.int32]) -> list[list[int]]:
        """Add tokens [streams, steps]. Returns the sentences begun before every unfinished one."""
        streams, steps = np.nonzero(block == self.end)
        np.maximum.at(self.last_ends, streams, self.steps + steps)
        self.blocks.append(block)
        self.steps += block.shape[1]
        settled = int(self.last_ends.min())
        if not settled:
            return []
        written = np.concatenate(self.blocks, axis=1)
        self.blocks = [written[:, settled:]]
        self.last_ends -= settled
        self.steps -= settled
        return self._begun_before(settled, written)

    def _begun_before(self, step: int, written: NDArray[np.int32]) -> list[list[int]]:
        tokens = written[written != WAITING]  # one stream after another
        marks = np.flatnonzero(tokens == self.end)
        mark_steps = np.flatnonzero(written == self.end) % written.shape[1]
        [opening] = np.nonzero(mark_steps < step)
        opening = opening[mark_steps[opening].argsort(kind="stable")]
        bounds = zip(marks[opening].tolist(), marks[opening + 1].tolist(), strict=True)
        return [tokens[before + 1 : after].tolist() for before, after in bounds]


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
    return block * _BLOCK + _in_proportion(blocks[torch.arange(rows, device=block.device), block])


def _in_proportion(weights: Tensor) -> Tensor:
    """One column a row, by inverting the cumulative distribution: one random number a draw."""
    cumulative = weights.cumsum(dim=-1)
    points = (1 - torch.rand(len(weights), 1, device=weights.device)) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, points).squeeze(1).clamp_(max=weights.shape[1] - 1)
