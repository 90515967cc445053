"""Metrics."""

import harness

from .correlation import CatenaeCorrelation


@harness.hookimpl
def harness_metrics() -> list[type[harness.Metric]]:
    return [CatenaeCorrelation]
