"""Compiling loops with numba, whose cache and private options must never stop a run."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Like `numba.njit(cache=True, **options)`, but a damaged cache file is compiled anew.

    Where the cache cannot be written, the function is compiled in each process.
    """
    options = {"no_cfunc_wrapper": True, **options}  # a way in from C, which nothing takes

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            compiled: Any = njit(cache=True, **options)(function)
            compiled._cache = _ForgivingCache(compiled._cache)
        except (RuntimeError, AttributeError):  # no folder to write, or a numba that differs
            return njit(**options)(function)
        return compiled

    return decorate


def inlined_njit(function: Callable[..., Any]) -> Any:
    """For a small function that compiled loops call, and that allocates nothing.

    It does without reference counts, which can take 20 times the work, if numba allows that.
    """
    inlined: Any = njit(forceinline=True)(function)
    try:
        inlined.targetdescr.options._nrt  # noqa: B018 - a private option, which may go
    except AttributeError:
        return inlined
    return njit(forceinline=True, _nrt=False)(function)


class _ForgivingCache:
    """Wraps numba's private cache of one function, since no public call sees a failed load."""

    def __init__(self, cache: Any) -> None:
        self._cache, self._flush = cache, cache.flush
        self._load, self._save = cache.load_overload, cache.save_overload

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cache, name)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return self._load(*arguments)
        except Exception:  # unpickling a damaged file can raise nearly anything
            self._forget()
            return None

    def save_overload(self, *arguments: Any) -> None:
        try:
            self._save(*arguments)
        except Exception:
            self._forget()  # or the index could name a file that holds older code

    def _forget(self) -> None:
        with suppress(OSError):
            self._flush()
