"""What tests need from outside the project."""

import ctypes
import os
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
IS_WINE = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def need(present, reason):
    """Skip for a reason, except in CI, where everything must be there."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
