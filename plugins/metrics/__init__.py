"""Metrics."""

import harness

from .abstraction import Abstraction
from .correlation import CatenaeCorrelation


@harness.hookimpl
def harness_metrics() -> list[type[harness.Metric]]:
    return [Abstraction, CatenaeCorrelation]
