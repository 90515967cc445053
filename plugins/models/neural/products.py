"""Matrix products at the processor's full speed.

On x86 they call what torch.compile would, without the need for a compiler. Plain torch rearranges
a weight at every call, and in float32 uses MKL, which runs at half speed on AMD's processors.
Those operations are private, so they are tried on a known product before they are trusted.
"""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

Product = Callable[[Tensor], Tensor]


def product_with(weight: Tensor, bias: Tensor | None, dtype: torch.dtype, rows: int) -> Product:
    """A linear layer in `dtype`, its weight converted and arranged once for about `rows` rows."""
    weight, bias = weight.to(dtype), None if bias is None else bias.to(dtype)
    if weight.is_cpu and onednn_works(dtype):
        packed = _packed(weight, rows)
        return lambda x: _linear(x.to(dtype), packed, bias)

    def product(x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return nn.functional.linear(x.to(dtype), weight, bias)

    return product


def multiply(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right`, with no gradient."""
    suits_onednn = left.is_cpu and left.dim() == 2 and left.dtype == torch.float32
    if not (suits_onednn and onednn_works(left.dtype)):
        return left @ right
    if not left.is_contiguous() and left.numel() > right.numel():  # oneDNN would copy it
        return _linear(right.T, left, None).T
    return _linear(left, right.T, None)


@cache
def onednn_works(dtype: torch.dtype) -> bool:
    """Whether torch's private operations are there, and right for each layout that we give them."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return False
    # Small whole numbers, whose products are exact in bfloat16 too.
    x, weight = torch.arange(12).view(3, 4) % 5 - 2, torch.arange(16).view(4, 4) % 7 - 3
    bias = torch.arange(4)
    expected = [x @ weight.T + bias, x @ weight, weight.T @ x.T]
    x, weight, bias = x.to(dtype), weight.to(dtype), bias.to(dtype)
    try:
        found = [
            _linear(x[None], _packed(weight, len(x)), bias)[0],
            _linear(x, weight.T, None),
            _linear(weight.T, x, None),
        ]
        return [each.tolist() for each in found] == [each.tolist() for each in expected]
    except (AttributeError, RuntimeError, TypeError):
        return False


def _packed(weight: Tensor, rows: int) -> Tensor:
    packed: Tensor = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), rows)
    return packed


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    result: Tensor = torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
    return result
