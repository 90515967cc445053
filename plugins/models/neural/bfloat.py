"""Reading and writing a tensor's numbers in compiled loops. numpy and numba have no bfloat16.

numba's cache misses edits to this file: after one, delete its users' `__pycache__`.
"""

from typing import Any

import numpy as np
import torch
from numba import types
from numba.extending import overload
from numpy.typing import NDArray


def as_array(tensor: torch.Tensor) -> NDArray[Any]:
    """The same memory, with bfloat16 as its bits."""
    plain = tensor.detach()
    return (plain.view(torch.uint16) if plain.dtype == torch.bfloat16 else plain).numpy()


def widened(number: Any) -> Any:
    """An element of such an array, as float32."""
    raise NotImplementedError("only in compiled code")


def narrowed(number: Any, like: Any) -> Any:
    """A float32, as an element of the array `like`."""
    raise NotImplementedError("only in compiled code")


@overload(widened, strict=False)
def _widened(number: Any) -> Any:
    if number == types.uint16:
        return lambda number: np.uint32(np.uint32(number) << 16).view(np.float32)
    return lambda number: number


@overload(narrowed, strict=False)
def _narrowed(number: Any, like: Any) -> Any:
    if like.dtype == types.uint16:
        return lambda number, like: np.uint16((np.float32(number).view(np.uint32) + 0x8000) >> 16)
    return lambda number, like: number
