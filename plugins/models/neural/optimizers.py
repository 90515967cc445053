"""The optimizers that `optimizer=` names."""

import math
from collections.abc import Sequence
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
        for matrix in group["params"]:
            if matrix.grad is None:  # an expert that this batch did not use
                continue
            if not self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
            momentum = self.state[matrix]["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
            update = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM).to(self.dtype))
            # This scale gives updates about the size of AdamW's, so that one rate suits both.
            scale = 0.2 * math.sqrt(max(matrix.shape))
            matrix.mul_(1 - group["lr"] * self.decay).sub_(update, alpha=group["lr"] * scale)


def _orthogonal(matrix: Tensor) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    for index, (a, b, c) in enumerate(_NEWTON_SCHULZ):
        gram = multiply(matrix.T, matrix) if tall else multiply(matrix, matrix.T)
        if index == 0:  # this bounds the largest singular value more tightly than the matrix's norm
            bound = gram.norm(dtype=torch.float32).clamp(min=1e-14)
            matrix, gram = matrix * bound.rsqrt(), gram / bound
        factor = multiply(gram, gram).mul_(c).add_(gram, alpha=b)
        factor.diagonal().add_(a)
        matrix = multiply(matrix, factor) if tall else multiply(factor, matrix)
    return matrix


def create_optimizers(
    options: NeuralModel, network: nn.Module, hidden: Sequence[Tensor], dtype: torch.dtype
) -> list[torch.optim.Optimizer]:
    rate, decay = options.learning_rate, options.weight_decay
    rest = [each for each in network.parameters() if all(each is not other for other in hidden)]
    groups = [{"params": rest, "weight_decay": 0}, {"params": hidden, "weight_decay": decay}]
    if options.optimizer == "sgd":
        return [torch.optim.SGD(groups, rate)]
    if options.optimizer == "adamw":
        return [torch.optim.AdamW(groups, rate, betas=(0.9, 0.99), fused=True)]
    adam = torch.optim.AdamW(groups[:1], rate * _ADAM_SHARE, betas=(0.9, 0.99), fused=True)
    return [Muon(hidden, rate, decay, dtype), adam]
