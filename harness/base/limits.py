"""How much a file may hold. Each limit is far above real use, and is checked while reading."""

import io
from collections.abc import Callable
from typing import IO, Any

from .errors import HarnessError

MEGABYTE = 1 << 20
LONGEST_LINE = 16 * MEGABYTE
LARGEST_WHOLE_FILE = 32 * MEGABYTE
"""For formats that cannot be read a piece at a time: one transcript, or one film's subtitles."""
LARGEST_UNPACKED = 64 * 1024 * MEGABYTE
GREATEST_RATIO = 200
"""Of unpacked to packed size. Text packs about 4 to 1, and treebanks about 10 to 1."""
_RATIO_APPLIES_FROM = 16 * MEGABYTE


def check_unpacked(name: object, unpacked: int, packed: int) -> None:
    """Raise an error if an archive of `packed` bytes would unpack to too many."""
    if unpacked > LARGEST_UNPACKED:
        limit = f"{LARGEST_UNPACKED >> 30} GB"
    elif unpacked > max(_RATIO_APPLIES_FROM, GREATEST_RATIO * packed):
        limit = f"{GREATEST_RATIO} times its size"
    else:
        return
    raise HarnessError(f"{name}: unpacks to more than {limit}. Unpack the part that you need.")


class WithinLimits(io.RawIOBase):
    """Passes a file's unpacked bytes on, and stops before a line or the whole grows too large."""

    def __init__(self, name: object, unpacked: IO[bytes], packed_so_far: Callable[[], int] | None):
        self.name, self._unpacked, self._packed_so_far = str(name), unpacked, packed_so_far
        self._size = self._line_length = self._lines = 0

    def readable(self) -> bool:
        return True

    def skim(self) -> None:
        """Unpack and discard the first packed megabyte, which is far quicker than reading it."""
        while self._packed_so_far and self._packed_so_far() <= MEGABYTE and self.read(MEGABYTE):
            pass

    def readinto(self, buffer: Any) -> int:
        data = self._unpacked.read(min(len(buffer), MEGABYTE))
        buffer[: len(data)] = data
        self._size += len(data)
        last_end = max(data.rfind(b"\n"), data.rfind(b"\r"))
        if last_end < 0:
            self._line_length += len(data)
        else:
            self._line_length = len(data) - last_end - 1
        self._lines += data.count(b"\n")
        if self._line_length > LONGEST_LINE:
            raise HarnessError(
                f"{self.name}, line {self._lines + 1}: longer than {LONGEST_LINE // MEGABYTE} MB. "
                "Break it into lines."
            )
        if self._packed_so_far:
            check_unpacked(self.name, self._size, self._packed_so_far())
        return len(data)
