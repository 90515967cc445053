"""What the shared loops ask of a network."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

IGNORED = -100
"""A target that is padding."""

State = tuple[Tensor, ...]
Batch = tuple[Tensor, Tensor]
"""Tokens and the tokens that follow them, both [sequences, time]."""
Epochs = Callable[[NDArray[np.int64]], list[Batch]]
"""From an order of a text's sentences to the batches of an epoch."""


class Span(NamedTuple):
    """A sentence, or as much of it as a network can read at once."""

    tokens: list[int]
    given: int = 1
    """How many of the first tokens are only read, not predicted."""


class Network(nn.Module):
    is_replayable = False
    """Whether `forward` meets the terms of `graphs.Replayed`, and batches come in few shapes."""

    @abstractmethod
    def forward(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        """Logits [sequences, time, vocabulary], and what to carry to the next batch.

        The state is empty at the start of a text. A network that carries nothing returns it so.
        """

    @abstractmethod
    def batches(self, sentences: Sequence[str], size: int) -> list[Batch]:
        """A text as batches of at most `size` sequences, in the order in which to read them."""

    def epochs(self, sentences: Sequence[str], size: int) -> Epochs:
        """As `batches`. A network that is slow to encode a text can do so once here."""
        return lambda order: self.batches([sentences[i] for i in order.tolist()], size)

    def order_to_keep(self, sentences: Sequence[str], size: int) -> NDArray[np.int64]:
        """The order to give an epoch, for training to meet the sentences as they stand."""
        return np.arange(len(sentences))

    @abstractmethod
    def hidden_matrices(self) -> list[Tensor]:
        """The weights that take weight decay, and Muon's updates."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write a snapshot."""
