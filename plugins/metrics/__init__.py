"""Metrics."""

import harness

from .abstraction import Abstraction
from .acceptability import Acceptability
from .correlation import CatenaeCorrelation
from .frames import FramesMetric
from .generalisation import Generalisation
from .loss import Loss
from .novelty import Novelty
from .productivity import Productivity


@harness.hookimpl
def harness_metrics() -> list[type[harness.Metric]]:
    return [
        CatenaeCorrelation,
        Abstraction,
        FramesMetric,
        Novelty,
        Productivity,
        Acceptability,
        Loss,
        Generalisation,
    ]
