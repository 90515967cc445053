"""Metrics."""

import harness

from .abstraction import Abstraction
from .acceptability import Acceptability
from .constructions import Constructions
from .constructions.sets import all_shipped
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
        Constructions,
        Novelty,
        Productivity,
        Acceptability,
        Loss,
        Generalisation,
    ]


@harness.hookimpl
def harness_constructions() -> list[harness.Construction]:
    return list(all_shipped().values())
