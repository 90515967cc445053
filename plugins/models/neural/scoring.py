"""Scoring with a network that reads a whole sentence at once."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .hardware import cache_sized
from .spans import Spans
from .trees import Layout, lay_out, rounded_up

LogitsOf = Callable[[Tensor], Tensor]
"""From `Layout.nodes` to logits [nodes, vocabulary]."""


@torch.inference_mode()
def score_spans(
    logits_of: LogitsOf, spans: Spans, device: torch.device, tokens_at_once: int, tree_size: int
) -> NDArray[np.float64]:
    """The log probability of each span's tokens after those that are given.

    With a `tree_size`, rows are a multiple of it, and a common beginning is read once.
    """
    scores = np.zeros(len(spans))
    widths = rounded_up(spans.lengths, tree_size or 1)
    for width in np.unique(widths[spans.predicted > 0]):
        [chosen] = np.nonzero(widths == width)
        layout = lay_out(spans[chosen], width, shares_rows=tree_size > 0)
        gains = np.concatenate(list(_gains(logits_of, layout, device, tokens_at_once)))
        np.add.at(scores, chosen.repeat(spans[chosen].predicted), gains)
    return scores


def _gains(
    logits_of: LogitsOf, layout: Layout, device: torch.device, tokens_at_once: int
) -> Iterator[NDArray[np.float32]]:
    """The log probability of each target, for a few rows at a time."""
    _, rows, width = layout.nodes.shape
    rows_at_once = max(1, tokens_at_once // width)
    row_of = layout.places.astype(np.int64) // width  # or each search would convert it
    for first in range(0, rows, rows_at_once):
        nodes = torch.from_numpy(layout.nodes[:, first : first + rows_at_once])
        logits = logits_of(nodes.to(device))
        start, end = row_of.searchsorted([first, first + rows_at_once])
        places, targets = layout.places[start:end] - first * width, layout.targets[start:end]
        totals = torch.cat([part.float().logsumexp(dim=1) for part in cache_sized(logits)])
        yield (logits[places, targets].float() - totals[places]).cpu().numpy()
