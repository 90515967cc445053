"""Rearings."""

import harness

from .ordered import Ordered


@harness.hookimpl
def harness_rearings() -> list[type[harness.Rearing]]:
    return [Ordered]
