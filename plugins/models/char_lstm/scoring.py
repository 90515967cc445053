"""Scoring sentences, with each beginning that they share read once."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from .network import Lstm
from .recurrence import Step

_AT_ONCE = 2_048
_ROWS_MULTIPLE = 32  # oneDNN compiles a product anew for each number of rows


@torch.inference_mode()
def score_sentences(network: Lstm, sentences: Sequence[str]) -> list[float]:
    step, distinct = network.stepper(torch.float32, _AT_ONCE // 4), sorted(set(sentences))
    scores = {}
    for start in range(0, len(distinct), _AT_ONCE):
        batch = distinct[start : start + _AT_ONCE]
        for sentence, score in zip(batch, _score(network, step, batch), strict=True):
            scores[sentence] = float(score) + network.alphabet.log_share_of_other(sentence)
    return [scores[sentence] for sentence in sentences]


def _score(network: Lstm, step: Step, sentences: Sequence[str]) -> NDArray[np.float64]:
    """Walk down the tree of beginnings, a level at a time. Each node has a row in the state."""
    text, device = network.encode(sentences).numpy(), network.primed.device
    lengths = np.array([len(sentence) + 1 for sentence in sentences])
    starts, going = lengths.cumsum() - lengths, np.arange(len(sentences))
    scores, node = np.zeros(len(sentences)), np.zeros(len(sentences), np.int64)
    state, size = network.start(1), len(network.alphabet)
    for depth in range(lengths.max()):
        node, going = node[lengths[going] > depth], going[lengths[going] > depth]
        places = starts[going] + depth
        branches, node = np.unique(node * size + text[places], return_inverse=True)
        padded = np.pad(branches, (0, -len(branches) % _ROWS_MULTIPLE))
        parents, tokens = (torch.from_numpy(each).to(device) for each in np.divmod(padded, size))
        logits, state = step(tokens, tuple(each.index_select(1, parents) for each in state))
        scores[going] += logits.log_softmax(dim=1)[node, text[places + 1]].cpu().numpy()
    return scores
