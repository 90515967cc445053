"""What has been read or computed, kept for as long as there is room."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import pyarrow as pa

T = TypeVar("T")

_LEAST_SIZE = 1_000  # of anything, so that small things cannot pile up without end


def release_unused() -> None:
    """Hand what a search has freed back to the system. Kept, it piles up from search to search."""
    pa.system_memory_pool().release_unused()  # that pool is malloc, which NumPy uses too


class Memory:
    """Once it is full, it forgets what was used longest ago."""

    def __init__(self, room: int) -> None:
        """`room` is in bytes."""
        self._room, self._used = room, 0
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._kept

    def get(self, key: Hashable, make: Callable[[], T], size: Callable[[T], int]) -> T:
        if key not in self._kept:
            made = make()
            self._kept[key] = (made, max(_LEAST_SIZE, size(made)))
            self._used += self._kept[key][1]
        self._kept.move_to_end(key)
        while self._used > self._room and len(self._kept) > 1:
            _, (_, freed) = self._kept.popitem(last=False)
            self._used -= freed
        value: T = self._kept[key][0]
        return value
