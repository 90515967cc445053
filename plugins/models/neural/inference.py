"""Making a trained model of `transformers` quicker to run. It can no longer be trained."""

from typing import Any

import torch
from torch import nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from .attention import use_quick_attention
from .products import product_with

_TYPICAL_ROWS = 256


def weight_of(embeddings: Any) -> Any:
    """A model's own code may give its embeddings as a layer, as a matrix, or as None."""
    return getattr(embeddings, "weight", embeddings)


@torch.no_grad()
def speed_up(model: Any, dtype: torch.dtype, is_plain: bool) -> None:
    """Multiply in `dtype`, with each layer's weights converted and arranged once.

    `is_plain` is as in `CausalNetwork`.
    """
    if is_plain and model.device.type == "cpu" and dtype == torch.bfloat16:
        use_quick_attention(model)
    head = weight_of(model.get_output_embeddings())
    for layer in model.modules():
        if type(layer) is NewGELUActivation:  # the same function in one pass instead of eight
            layer.forward = nn.GELU(approximate="tanh").forward  # type: ignore[method-assign]
        elif type(layer) in (nn.Linear, Conv1D):
            weight, precision = layer.weight.T if type(layer) is Conv1D else layer.weight, dtype
            # GPT-2's logits lie near -100, where bfloat16 has steps of 0.5. Moving them all alike
            # changes no probability, unless the model goes on to squash them.
            if layer.weight is head and not is_plain:
                precision = torch.float32
            elif layer.weight is head and dtype != torch.float32:
                weight = weight - weight.mean(dim=0)
            layer.forward = product_with(weight, layer.bias, precision, _TYPICAL_ROWS)
