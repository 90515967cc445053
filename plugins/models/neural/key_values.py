"""A key-value cache that is not copied at every step."""

from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import Cache, DynamicLayer

_LEAST_ROOM = 16


class _RoomyLayer(DynamicLayer):
    """Its keys and values are views of larger buffers."""

    def __init__(self, keys: Tensor, values: Tensor) -> None:
        super().__init__()
        self.lazy_initialization(keys, values)
        # Rotary positions widen the keys, which attention would narrow again at every step.
        self._buffers = [keys.to(values.dtype), values]
        self._show(len(keys), keys.shape[2])

    def update(
        self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        rows, old, new = len(key_states), self._length, self._length + key_states.shape[2]
        for index, states in enumerate((key_states, value_states)):
            buffer = self._buffers[index]
            if new > buffer.shape[2]:
                room = max(_LEAST_ROOM, 2 * new)
                self._buffers[index] = buffer.new_empty(*states.shape[:2], room, states.shape[3])
                self._buffers[index][:, :, :old] = buffer[:rows, :, :old]
            self._buffers[index][:rows, :, old:new] = states
        return self._show(rows, new)

    def reorder_cache(self, beam_idx: Tensor) -> None:
        """Copies only the rows that move."""
        [moved] = torch.where(beam_idx != torch.arange(len(beam_idx), device=beam_idx.device))
        for buffer in self._buffers:
            filled = buffer[:, :, : self._length]
            filled.index_copy_(0, moved, filled.index_select(0, beam_idx[moved]))
        self._show(len(beam_idx), self._length)

    def _show(self, rows: int, length: int) -> tuple[Tensor, Tensor]:
        keys, values = (buffer[:rows, :, :length] for buffer in self._buffers)
        self.keys, self.values, self._length = keys, values, length
        return keys, values


def with_room(cache: Cache) -> Cache:
    """The cache that a model made, with its ordinary attention layers replaced."""
    for index, layer in enumerate(getattr(cache, "layers", ())):
        if type(layer) is DynamicLayer and layer.keys is not None and layer.values is not None:
            cache.layers[index] = _RoomyLayer(layer.keys, layer.values)
    return cache
