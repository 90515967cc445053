"""What the shared loops ask of a network."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .graphs import can_replay

IGNORED = -100
"""A target that is padding."""

State = tuple[Tensor, ...]
Batch = tuple[Tensor, Tensor]
"""What to read and what to predict, in the network's own layout."""
Epochs = Callable[[np.random.Generator | None], list[Batch]]
"""The batches of an epoch: in a random order, or without a generator in the text's own."""


class Network(nn.Module):
    is_replayable = False
    """Whether `loss` meets the terms of `graphs.Replayed`, and batches come in few shapes."""

    def is_replayed_on(self, device: torch.device) -> bool:
        return self.is_replayable and can_replay(device)

    @abstractmethod
    def loss(self, batch: Batch, state: State) -> tuple[Tensor, Tensor, State]:
        """The summed loss, the number of tokens in that sum, and what to carry to the next batch.

        The state is empty at the start of a text. A network that carries nothing returns it so.
        """

    @abstractmethod
    def batches(self, sentences: Sequence[str], size: int) -> list[Batch]:
        """A text to validate on, as batches of at most `size` sequences."""

    @abstractmethod
    def epochs(self, sentences: Sequence[str], size: int) -> Epochs:
        """A text to train on."""

    @abstractmethod
    def hidden_matrices(self) -> list[Tensor]:
        """The weights that take weight decay, and Muon's updates."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write a snapshot."""
