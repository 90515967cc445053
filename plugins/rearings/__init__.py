"""Rearings."""

import harness

from .ordered import Ordered
from .without import Without


@harness.hookimpl
def harness_rearings() -> list[type[harness.Rearing]]:
    return [Without, Ordered]
