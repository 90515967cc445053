"""Making a trained model of `transformers` quicker to run. It can no longer be trained."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from .attention import use_quick_attention

_TYPICAL_ROWS = 256


@torch.no_grad()
def speed_up(model: Any, dtype: torch.dtype, is_plain: bool) -> None:
    """Multiply in `dtype`, with each layer's weights converted and arranged once.

    `is_plain` is as in `CausalNetwork`.
    """
    if is_plain and model.device.type == "cpu" and dtype == torch.bfloat16:
        use_quick_attention(model)
    head = model.get_output_embeddings()
    for layer in model.modules():
        if type(layer) is NewGELUActivation:  # the same function in one pass instead of eight
            layer.forward = nn.GELU(approximate="tanh").forward  # type: ignore[method-assign]
        elif type(layer) in (nn.Linear, Conv1D):
            weight, precision = layer.weight.T if type(layer) is Conv1D else layer.weight, dtype
            # GPT-2's logits lie near -100, where bfloat16 has steps of 0.5. Moving them all alike
            # changes no probability, unless the model goes on to squash them.
            if layer is head and not is_plain:
                precision = torch.float32
            elif layer is head and dtype != torch.float32:
                weight = weight - weight.mean(dim=0)
            layer.forward = _product(weight, layer.bias, precision)


def _product(weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    weight, bias = weight.to(dtype), None if bias is None else bias.to(dtype)
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if weight.is_cpu and is_x86 and torch.backends.mkldnn.is_available():
        # What torch.compile would call, without the need for a compiler.
        onednn = torch.ops.mkldnn
        packed = onednn._reorder_linear_weight(weight.contiguous(), _TYPICAL_ROWS)
        return lambda x: onednn._linear_pointwise(x.to(dtype), packed, bias, "none", [], "")

    def product(x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return nn.functional.linear(x.to(dtype), weight, bias)

    return product
