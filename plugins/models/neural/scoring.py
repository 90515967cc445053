"""The scoring loop."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from .network import IGNORED


@torch.inference_mode()
def score_sequences(
    logits_of: Callable[[Tensor], Tensor],
    sequences: Sequence[Sequence[int]],
    device: torch.device,
    tokens_at_once: int = 8_192,
) -> list[float]:
    """The log probability of each sequence after its first token.

    Padding goes on the right, where a causal model cannot see it, so the batch changes no score.
    """
    waiting = sorted(range(len(sequences)), key=lambda index: len(sequences[index]))
    scores = [0.0] * len(sequences)
    while waiting:
        size = max(1, tokens_at_once // len(sequences[waiting[-1]]))
        batch = waiting[-size:]
        del waiting[-size:]
        rows = [torch.tensor(sequences[index]) for index in batch]
        padded = pad_sequence(rows, batch_first=True, padding_value=IGNORED).to(device)
        logits, targets = logits_of(padded[:, :-1].clamp(min=0)), padded[:, 1:]
        losses = cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none")
        for index, loss in zip(batch, losses.view_as(targets).sum(dim=1).tolist(), strict=True):
            scores[index] = -loss
    return scores
