"""The optimizers that `optimizer=` names."""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from .options import NeuralModel
from .products import multiply

_MOMENTUM = 0.9
# Odd quintics, each the minimax fit to 1 over what the one before leaves. Together they take every
# singular value from 0.012 to 1 into 0.75 to 1.25.
_NEWTON_SCHULZ = ((7.5192, -19.286, 13.3203), (3.4798, -2.447, 0.4634), (2.575, -1.8468, 0.4127))
_ADAM_SHARE = 0.4  # of Muon's rate, for embeddings, the output layer and biases


class Muon(torch.optim.Optimizer):
    """Nesterov momentum with each update made nearly orthogonal (Jordan et al. 2024).

    torch's own always multiplies in bfloat16, which is very slow on a processor that lacks it.
    """

    def __init__(self, matrices: Sequence[Tensor], lr: float, decay: float, dtype: torch.dtype):
        super().__init__(matrices, {"lr": lr})
        self.decay, self.dtype = decay, dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        # An expert that this batch did not use has no gradient.
        matrices = [matrix for matrix in group["params"] if matrix.grad is not None]
        if isinstance(group["lr"], Tensor):
            self._step_in_stacks(matrices, group["lr"])
            return
        for matrix in matrices:
            update = _orthogonal(self._direction(matrix).to(self.dtype))
            matrix.mul_(1 - group["lr"] * self.decay)
            matrix.sub_(update, alpha=group["lr"] * _scale(matrix))

    def _step_in_stacks(self, matrices: Sequence[Tensor], rate: Tensor) -> None:
        """For a graph, whose rate is a tensor and whose time goes by its number of operations."""
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        kept = 1 - rate * self.decay
        for alike in by_shape.values():
            directions = torch.stack([self._direction(matrix) for matrix in alike])
            updates = _orthogonal(directions.to(self.dtype)).float() * (-rate * _scale(alike[0]))
            for matrix, update in zip(alike, updates, strict=True):
                torch.addcmul(update, matrix, kept, out=matrix)

    def _direction(self, matrix: Tensor) -> Tensor:
        assert matrix.grad is not None
        if not self.state[matrix]:
            self.state[matrix]["momentum"] = torch.zeros_like(matrix)
        momentum = self.state[matrix]["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
        return matrix.grad.lerp(momentum, _MOMENTUM)


def _scale(matrix: Tensor) -> float:
    """It gives updates about the size of AdamW's, so that one rate suits both."""
    return 0.2 * math.sqrt(max(matrix.shape))


def _orthogonal(matrix: Tensor) -> Tensor:
    """Of one matrix, or of each in a stack."""
    tall = matrix.shape[-2] > matrix.shape[-1]
    for index, (a, b, c) in enumerate(_NEWTON_SCHULZ):
        gram = multiply(matrix.mT, matrix) if tall else multiply(matrix, matrix.mT)
        if index == 0:  # this bounds the largest singular value more tightly than the matrix's norm
            bound = _norms(gram).clamp(min=1e-14)
            matrix, gram = (matrix * bound.rsqrt()).to(gram.dtype), (gram / bound).to(gram.dtype)
        factor = multiply(gram, gram).mul_(c).add_(gram, alpha=b)
        factor.diagonal(dim1=-2, dim2=-1).add_(a)
        matrix = multiply(matrix, factor) if tall else multiply(factor, matrix)
    return matrix


def _norms(matrix: Tensor) -> Tensor:
    is_stack = matrix.dim() == 3
    norms: Tensor = matrix.norm(
        dim=(1, 2) if is_stack else None, keepdim=is_stack, dtype=torch.float32
    )
    return norms


def create_optimizers(
    options: NeuralModel,
    network: nn.Module,
    hidden: Sequence[Tensor],
    dtype: torch.dtype,
    is_replayed: bool = False,
) -> list[torch.optim.Optimizer]:
    """If their steps are replayed as a graph, their rates must be set to tensors."""
    rate, decay = options.learning_rate, options.weight_decay
    rest = [each for each in network.parameters() if all(each is not other for other in hidden)]
    groups = [{"params": rest, "weight_decay": 0}, {"params": hidden, "weight_decay": decay}]
    if options.optimizer == "sgd":
        return [torch.optim.SGD(groups, rate, fused=is_replayed or None)]
    # torch warns of the first step, which is never recorded.
    warnings.filterwarnings("ignore", "This instance was constructed with capturable=True")
    adamw = partial(torch.optim.AdamW, betas=(0.9, 0.99), fused=True, capturable=is_replayed)
    if options.optimizer == "adamw":
        return [adamw(groups, rate)]
    return [Muon(hidden, rate, decay, dtype), adamw(groups[:1], rate * _ADAM_SHARE)]
