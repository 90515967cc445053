"""Training batches for a network that reads each sentence on its own."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray

from .network import Batch
from .spans import Integers, Spans
from .trees import lay_out, rounded_up

_WIDTH = 64  # few shapes, since oneDNN compiles its products anew for each
_REPLAYED_ROWS, _REPLAYED_TARGETS = 8, 1_024  # each shape of batch takes a graph of its own
_SURE_SHARE, _SURE_COUNT = 0.95, 50
_SURE_WEIGHT = 8


@dataclass(frozen=True)
class Batching:
    """A batch is `Layout.nodes`, and [3, predictions]: each one's place, target and weight."""

    size: int
    """Spans in a batch."""
    shares_rows: bool
    is_replayed: bool

    def batches(
        self, spans: Spans, order: Integers, is_thinned: NDArray[np.bool_] | None = None
    ) -> list[Batch]:
        """Of the thinned spans only some predict their end, and these count for the rest.

        That is fair only if the order is random.
        """
        end_weights = np.ones(len(order), np.int32)
        if is_thinned is not None:
            [thinned] = np.nonzero(is_thinned[order])
            end_weights[thinned] = 0
            end_weights[thinned[::_SURE_WEIGHT]] = _SURE_WEIGHT
        batches = []
        for start in range(0, len(order), self.size):
            own = start + order[start : start + self.size].argsort(kind="stable")
            batches.append(self._batch(spans[order[own]], end_weights[own]))
        return batches

    def _batch(self, spans: Spans, end_weights: NDArray[np.int32]) -> Batch:
        has_end = end_weights > 0
        spans = replace(spans, lengths=np.where(has_end, spans.lengths, spans.lengths - 1))
        width = rounded_up(spans.lengths.max(), _WIDTH if self.shares_rows else 1)
        nodes, places, targets = lay_out(spans, width, self.shares_rows)
        weights = np.ones_like(places)
        weights[spans.predicted.cumsum()[has_end] - 1] = end_weights[has_end]
        wanted = np.stack([places, targets, weights])
        if self.is_replayed:
            nodes = np.pad(nodes, [(0, 0), (0, -nodes.shape[1] % _REPLAYED_ROWS), (0, 0)])
            wanted = np.pad(wanted, [(0, 0), (0, -len(places) % _REPLAYED_TARGETS)])
        return torch.from_numpy(nodes.copy()), torch.from_numpy(wanted)


def sure_ends(spans: Spans, end: int) -> NDArray[np.bool_]:
    """The spans whose end teaches next to nothing, since it follows a token such as a full stop."""
    counts = np.bincount(spans.text)
    last_read = spans.text[spans.starts + spans.lengths - 1]
    ends = (spans.text[spans.starts + spans.lengths] == end) & (spans.predicted > 1)
    ending_counts = np.bincount(last_read[ends], minlength=len(counts))
    is_stop = (ending_counts >= _SURE_SHARE * counts) & (ending_counts >= _SURE_COUNT)
    is_sure: NDArray[np.bool_] = ends & is_stop[last_read]
    return is_sure
