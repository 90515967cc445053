"""Laying spans out in rows, in which a beginning that neighbours share stands only once.

A row is then a tree of tokens in depth-first order, and each token sees only its ancestors.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from harness.helpers.compiling import cached_njit

from .spans import Spans


class Layout(NamedTuple):
    nodes: NDArray[np.int32]
    """[2, rows, width]: each node's token, and the column of its last descendant. Padding is 0."""
    places: NDArray[np.int32]
    """The node at which each token is predicted, counted through all rows. Span after span."""
    targets: NDArray[np.int32]
    """The token that is predicted there."""


def lay_out(spans: Spans, width: int, shares_rows: bool) -> Layout:
    """Without `shares_rows` each span has a row to itself, which any causal network can read."""
    nodes = np.zeros((2, len(spans), width), np.int32)
    places, targets = np.zeros((2, spans.predicted.sum()), np.int32)
    rows = _fill(
        spans.text, spans.starts, spans.lengths, spans.given, shares_rows, *nodes, places, targets
    )
    return Layout(nodes[:, :rows], places, targets)


def visible(last_below: Tensor) -> Tensor:
    """[rows, nodes, nodes]: each node sees its ancestors and itself, and padding only itself."""
    nodes = torch.arange(last_below.shape[1], device=last_below.device)
    return (nodes <= nodes[:, None]) & (nodes[:, None] <= last_below.maximum(nodes)[:, None])


def rounded_up(number: Any, multiple: int) -> Any:
    return number + -number % multiple


@cached_njit()
def _fill(
    text: Any,
    starts: Any,
    lengths: Any,
    given: Any,
    shares_rows: bool,
    tokens: Any,
    last_below: Any,
    places: Any,
    targets: Any,
) -> int:
    """Write the last four, and return the number of rows."""
    width = tokens.shape[1]
    path = np.empty(width, np.int64)  # the columns from the root to the newest node
    row, used, depth, written = -1, 0, 0, 0
    for span in range(len(starts)):
        start, length, shared = starts[span], lengths[span], 0
        while shared < min(depth, length) and tokens[row, path[shared]] == text[start + shared]:
            shared += 1
        if span == 0 or not shares_rows or used + length - shared > width:
            row, used, depth, shared = row + 1, 0, 0, 0
        if shared < length:
            for level in range(shared, length):
                path[level], tokens[row, used] = used, text[start + level]
                used += 1
            for level in range(length):
                last_below[row, path[level]] = used - 1
            depth = length
        for level in range(given[span], length + 1):
            places[written], targets[written] = row * width + path[level - 1], text[start + level]
            written += 1
    return row + 1
