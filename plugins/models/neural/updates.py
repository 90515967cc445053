"""What training does with one batch. A GPU can replay each method as a graph."""

import copy
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from .hardware import Hardware
from .network import Batch, Network, State
from .optimizers import create_optimizers
from .options import NeuralModel

_BATCHES_A_COPY = 256


class Updater:
    def __init__(
        self, network: Network, options: NeuralModel, hardware: Hardware, is_replayed: bool
    ) -> None:
        self.options, self.hardware = options, hardware
        self.shown = (copy.deepcopy(network) if options.average else network).to(hardware.device)
        """The network that is validated and saved."""
        self.network = network.to(hardware.device)
        hidden = network.hidden_matrices()
        self.optimizers = create_optimizers(options, network, hidden, hardware.dtype, is_replayed)

    def update(
        self,
        rate_factor: float | Tensor,
        weight_in_average: float | Tensor,
        inputs: Tensor,
        targets: Tensor,
        *state: Tensor,
    ) -> State:
        """Learn from a batch, and return the state to carry to the next."""
        with self.hardware.autocast():
            loss, count, state = self.network.loss((inputs, targets), state)
        (loss / count).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.options.clip)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * rate_factor
            optimizer.step()
            optimizer.zero_grad()
        if self.options.average:
            self._average(weight_in_average)
        return tuple(each.detach() for each in state)

    @torch.no_grad()
    def validate(self, inputs: Tensor, targets: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        """The batch's summed loss and its tokens, followed by the state to carry to the next."""
        with self.hardware.autocast():
            loss, count, state = self.shown.loss((inputs, targets), state)
        return torch.stack([loss, count]), *state

    @torch.no_grad()
    def _average(self, weight: float | Tensor) -> None:
        for mean, new in zip(self.shown.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(new, weight)


def on_device(batches: Sequence[Batch], device: torch.device) -> Iterator[Batch]:
    """Many batches travel at once, since each copy waits until the GPU has nothing to do."""
    for start in range(0, len(batches), _BATCHES_A_COPY):
        tensors = [each for batch in batches[start : start + _BATCHES_A_COPY] for each in batch]
        joined = torch.cat([each.flatten() for each in tensors]).to(device)
        pieces = joined.split([each.numel() for each in tensors])
        moved = [piece.view(each.shape) for piece, each in zip(pieces, tensors, strict=True)]
        yield from zip(moved[::2], moved[1::2], strict=True)
