"""What tests need from outside the project."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"


def need(present, reason):
    """Skip for a reason, except in CI, where everything must be there."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
