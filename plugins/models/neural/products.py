"""Matrix products at the processor's full speed.

On x86 they call what torch.compile would, without the need for a compiler. Plain torch rearranges
a weight at every call, and in float32 uses MKL, which runs at half speed on AMD's processors.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

Product = Callable[[Tensor], Tensor]

_IS_X86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
_HAS_ONEDNN = _IS_X86 and torch.backends.mkldnn.is_available()


def product_with(weight: Tensor, bias: Tensor | None, dtype: torch.dtype, rows: int) -> Product:
    """A linear layer in `dtype`, its weight converted and arranged once for about `rows` rows."""
    weight, bias = weight.to(dtype), None if bias is None else bias.to(dtype)
    if weight.is_cpu and _HAS_ONEDNN:
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), rows)
        return lambda x: _linear(x.to(dtype), packed, bias)

    def product(x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return nn.functional.linear(x.to(dtype), weight, bias)

    return product


def multiply(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right`, with no gradient."""
    if not (left.is_cpu and _HAS_ONEDNN and left.dtype == torch.float32):
        return left @ right
    if not left.is_contiguous() and left.numel() > right.numel():  # oneDNN would copy it
        return _linear(right.T, left, None).T
    return _linear(left, right.T, None)


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    result: Tensor = torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
    return result
