"""Attention for one new token on a CPU, where torch's own takes half of a step in bfloat16."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from harness.helpers.compiling import cached_njit

from .bfloat import as_array, widened

_NAME = "harness"
_LEAST_KEYS = 2**16  # numbers; for fewer, torch's own is as quick


def use_quick_attention(model: Any) -> None:
    """For a model whose attention is plainly causal, and whose input is never padded."""
    AttentionInterface.register(_NAME, _attend)
    model.set_attn_implementation(_NAME)


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **more: Any
) -> tuple[Tensor, None]:
    rows, heads, new_tokens, size = query.shape
    is_large_step = new_tokens == 1 and mask is None and key.numel() >= _LEAST_KEYS
    keys, values = (_buffer(key), _buffer(value)) if is_large_step else (None, None)
    if keys is None or values is None:
        return sdpa_attention_forward(module, query, key, value, mask, **more)
    scaling = more.get("scaling") or size**-0.5  # transformers 5.0 gives none for GPT-2
    queries = (query.float() * scaling).reshape(rows * heads, size)
    scores, mixed = torch.empty(rows * heads, key.shape[2]), torch.zeros(rows * heads, size)
    _match(queries.numpy(), keys, scores.numpy())
    _mix(scores.softmax(dim=1).numpy(), values, mixed.numpy())
    return mixed.view(rows, 1, heads, size), None


def _buffer(states: Tensor) -> NDArray[np.uint16] | None:
    """The bits of the whole buffer [rows × heads, room, size] that a cache shows the start of."""
    rows, heads, _, size = states.shape
    room = states.stride(1) // size
    in_order = states.stride() == (heads * room * size, room * size, size, 1)
    if not in_order or states.storage_offset() or states.dtype != torch.bfloat16:
        return None
    whole = states.as_strided((rows * heads, room, size), states.stride()[1:])
    return as_array(whole)


@cached_njit(fastmath=True)
def _match(queries: Any, keys: Any, scores: Any) -> None:
    sharing = len(queries) // len(keys)  # several heads may read the same keys
    for head in range(len(queries)):
        query, own = queries[head], keys[head // sharing]
        for position in range(scores.shape[1]):
            total = np.float32(0)
            for index in range(len(query)):
                total += query[index] * widened(own[position, index])
            scores[head, position] = total


@cached_njit(fastmath=True)
def _mix(weights: Any, values: Any, mixed: Any) -> None:
    sharing = len(weights) // len(values)
    for head in range(len(weights)):
        total, own = mixed[head], values[head // sharing]
        for position in range(weights.shape[1]):
            weight = weights[head, position]
            for index in range(len(total)):
                total[index] += weight * widened(own[position, index])
