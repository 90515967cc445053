"""Making a worker end when its parent does, however that ends."""

import ctypes
import os
import signal
import sys
import threading
import time
import uuid
from dataclasses import dataclass
from functools import cache

_SET_PARENT_DEATH_SIGNAL = 1  # PR_SET_PDEATHSIG
# From winnt.h. The limits are a JOBOBJECT_EXTENDED_LIMIT_INFORMATION of 144 bytes.
_EXTENDED_LIMITS, _LIMIT_WORDS, _FLAGS_WORD = 9, 36, 4
_KILL_ON_JOB_CLOSE, _ASSIGN_PROCESS = 0x2000, 0x1


@dataclass(frozen=True)
class Parent:
    pid: int
    job: str
    """On Windows, the name of a job whose processes are killed when the parent ends."""

    def follow(self) -> None:
        """Call this in the worker."""
        if sys.platform == "win32":
            _join_job(self.job)
            return
        if sys.platform == "linux":  # works even while native code holds the GIL
            ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while os.getppid() == self.pid:
            time.sleep(0.5)
        os._exit(1)


@cache
def this_process() -> Parent:
    parent = Parent(os.getpid(), f"harness-{uuid.uuid4().hex}")
    if sys.platform == "win32":
        _create_job(parent.job)
    return parent


if sys.platform == "win32":
    from ctypes.wintypes import HANDLE

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenJobObjectW.restype = HANDLE
    _kernel.GetCurrentProcess.restype = HANDLE

    def _create_job(name: str) -> None:
        """Its handle stays open until this process ends, and Windows then closes it."""
        job = HANDLE(_kernel.CreateJobObjectW(None, name))
        limits = (ctypes.c_uint32 * _LIMIT_WORDS)()
        limits[_FLAGS_WORD] = _KILL_ON_JOB_CLOSE
        if not _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(bytes(limits))):
            raise ctypes.WinError(ctypes.get_last_error())

    def _join_job(name: str) -> None:
        job = HANDLE(_kernel.OpenJobObjectW(_ASSIGN_PROCESS, False, name))
        if not job:  # the parent has ended already
            os._exit(1)
        _kernel.AssignProcessToJobObject(job, HANDLE(_kernel.GetCurrentProcess()))
        _kernel.CloseHandle(job)
