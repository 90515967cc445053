"""Making a worker end when its parent does, however that ends."""

import ctypes
import os
import signal
import sys
import threading
import time

_SET_PARENT_DEATH_SIGNAL = 1  # PR_SET_PDEATHSIG
_SYNCHRONIZE, _FOR_EVER, _ONLY_ONCE = 0x100000, 0xFFFFFFFF, 0x8  # from winnt.h and winbase.h


def follow_parent(parent: int) -> None:
    """On Linux and Windows, it works even while native code holds the GIL."""
    if sys.platform == "win32":
        _terminate_after(parent)
        return
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if sys.platform == "win32":
    from ctypes.wintypes import DWORD, HANDLE

    def _terminate_after(parent: int) -> None:
        """There a process keeps its parent's number for ever, so it must wait on a handle."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.OpenProcess.restype = kernel.GetCurrentProcess.restype = HANDLE
        handle = kernel.OpenProcess(_SYNCHRONIZE, False, parent)
        if not handle:  # it has ended already
            os._exit(1)
        # Windows calls the function with the next argument and a flag, as suits TerminateProcess.
        is_registered = kernel.RegisterWaitForSingleObject(
            ctypes.byref(HANDLE()),
            HANDLE(handle),
            kernel.TerminateProcess,
            HANDLE(kernel.GetCurrentProcess()),
            DWORD(_FOR_EVER),
            _ONLY_ONCE,
        )
        if not is_registered:
            raise ctypes.WinError(ctypes.get_last_error())
