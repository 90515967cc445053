"""Compiling a plugin's loops with numba. Importing this imports numba, which is slow."""

from ..base.compiling import cached_njit, inlined_njit

__all__ = ["cached_njit", "inlined_njit"]
