"""Scoring with a network that reads a whole sentence at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .hardware import cache_sized
from .network import Span

LogitsOf = Callable[[Tensor, Tensor | None], Tensor]
"""From tokens [rows, nodes] to logits. With trees, also given which nodes each node can see."""


@dataclass
class _Tree:
    """Spans that store a common beginning once. Nodes are in depth-first order."""

    tokens: list[int] = field(default_factory=list)
    last_below: list[int] = field(default_factory=list)
    """For each node, the last one that descends from it."""
    wanted: list[tuple[int, int, int]] = field(default_factory=list)
    """A span, a node and the token to be predicted there."""


@torch.inference_mode()
def score_spans(
    logits_of: LogitsOf,
    spans: Sequence[Span],
    device: torch.device,
    tokens_at_once: int,
    tree_size: int,
) -> list[float]:
    """The log probability of each span's tokens after those that are given.

    Padding goes on the right, where a causal model cannot see it, so the batch changes no score.
    With a `tree_size`, up to so many tokens share a row, and a common beginning is read once.
    """
    waiting = sorted(_trees(spans, tree_size), key=lambda tree: len(tree.tokens))
    scores = np.zeros(len(spans))
    while waiting:
        size = max(1, tokens_at_once // len(waiting[-1].tokens))
        batch = waiting[-size:]
        del waiting[-size:]
        tokens = _padded([tree.tokens for tree in batch], device)
        logits = logits_of(tokens, _visible(batch, device) if tree_size else None)
        wanted = [(row, *each) for row, tree in enumerate(batch) for each in tree.wanted]
        rows, owners, nodes, targets = torch.tensor(wanted).T
        gains = logits[rows, nodes, targets].float() - _log_totals(logits)[rows, nodes]
        np.add.at(scores, owners.numpy(), gains.cpu().numpy())
    return list(scores.tolist())


def _trees(spans: Sequence[Span], size: int) -> Iterator[_Tree]:
    tree, path = _Tree(), list[int]()
    for index in sorted(range(len(spans)), key=spans.__getitem__):
        tokens, given = spans[index]
        if len(tokens) <= given:
            continue
        read = tokens[:-1]
        same = [tree.tokens[node] == token for node, token in zip(path, read, strict=False)]
        del path[[*same, False].index(False) :]
        if tree.tokens and len(tree.tokens) + len(read) - len(path) > size:
            yield tree
            tree, path = _Tree(), []
        new = read[len(path) :]
        path += range(len(tree.tokens), len(tree.tokens) + len(new))
        tree.tokens += new
        tree.last_below += [0] * len(new)
        for node in path:
            tree.last_below[node] = max(tree.last_below[node], path[-1])
        tree.wanted += [(index, path[at - 1], tokens[at]) for at in range(given, len(tokens))]
    if tree.tokens:
        yield tree


def _visible(batch: Sequence[_Tree], device: torch.device) -> Tensor:
    """[rows, nodes, nodes]: each node sees its ancestors and itself, and padding only itself."""
    last_below = _padded([tree.last_below for tree in batch], device)
    nodes = torch.arange(last_below.shape[1], device=device)
    return (nodes <= nodes[:, None]) & (nodes[:, None] <= last_below.maximum(nodes)[:, None])


def _padded(rows: Sequence[list[int]], device: torch.device) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)


def _log_totals(logits: Tensor) -> Tensor:
    totals = [part.float().logsumexp(dim=1) for part in cache_sized(logits.flatten(0, 1))]
    return torch.cat(totals).view(logits.shape[:2])
