"""Worker processes on this machine."""

import ctypes
import gc
import os
import platform
import signal
import sys
import time
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Protocol

from loky import ProcessPoolExecutor

from .parent import follow_parent
from .steps import Artifact
from .worker import Failure, Task, open_plain_streams, perform

_ENVIRONMENT = {
    # loky takes a worker that has grown by 300 MB for a leak; importing torch is enough for that.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
    # By default a waiting thread spins for so long that, on a busy machine, training all but stops.
    "GOMP_SPINCOUNT": "10000",
}
# At Python's 700, a tenth of importing and drawing goes to the collector.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_SECONDS_WORTH_COLLECTING = 5  # of a step. A full collection takes a fifth of a second.


class Pool(Protocol):
    @property
    def cores(self) -> int: ...

    @property
    def gpu_trainings(self) -> int:
        """How many may run at once."""

    def submit(self, task: Task) -> Future[Any]: ...

    def close(self) -> None: ...


class LocalPool:
    """Each worker has an executor of its own, so that a crash takes down one step and no other."""

    def __init__(self, cores: int, idle_seconds: float | None = None) -> None:
        self.cores, self._idle_seconds = cores, idle_seconds
        self.gpu_trainings = 2  # they take turns, and one can prepare while the other trains
        self._last: dict[Any, Future[Any]] = {}

    def submit(self, task: Task) -> Future[Any]:
        for executor in [executor for executor, last in self._last.items() if last.done()]:
            with suppress(BrokenExecutor):  # its worker died, at work or while idle
                self._last[executor] = executor.submit(_perform_and_tidy, task)
                return self._last[executor]
            del self._last[executor]
        executor = ProcessPoolExecutor(
            max_workers=1,
            timeout=self._idle_seconds,
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=_ENVIRONMENT,
        )
        self._last[executor] = executor.submit(_perform_and_tidy, task)
        return self._last[executor]

    def close(self) -> None:
        """An idle worker ends by itself, and so cleans up after its libraries."""
        with ThreadPoolExecutor(len(self._last) or 1) as together:
            for executor, future in self._last.items():
                together.submit(executor.shutdown, kill_workers=not future.done())


def _perform_and_tidy(task: Task) -> Artifact | Failure:
    """Or a worker would hold the memory of its largest step through all the later ones."""
    began = time.monotonic()
    outcome = perform(task)
    if time.monotonic() - began > _SECONDS_WORTH_COLLECTING:
        gc.collect()
    if "pyarrow" in sys.modules:
        sys.modules["pyarrow"].default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
    return outcome


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    follow_parent(parent)
    open_plain_streams()
