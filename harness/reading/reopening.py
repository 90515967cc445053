"""A file that is open only while it is read."""

import io
import os
from pathlib import Path
from typing import Any


class ReopenedFile(io.RawIOBase):
    """All of CHILDES is hundreds of zips, and macOS lets a process hold 256 files open."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path, self._position = path, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with self._opened() as file:
            self._position = file.seek(offset, whence)
        return self._position

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._opened() as file:
            count = file.readinto(buffer)
        self._position += count
        return count

    def _opened(self) -> io.FileIO:
        file = io.FileIO(self._path)
        file.seek(self._position)
        return file
