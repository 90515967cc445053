"""What the core hands to a plugin while it works."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.random import Generator


@dataclass(kw_only=True)
class Job:
    folder: Path
    """An empty folder for the results, which the core caches."""
    scratch: Path
    """A folder that outlives an interruption, for state to resume from."""
    seed: int = 0
    """Python's and numpy's global generators are already seeded with this."""
    threads: int = 1
    device: str = "auto"
    """`auto`, or the torch device that the user asked for."""
    progress: Callable[[float, float], None] = lambda done, total: None
    """Call with the work done and the total, as often as is convenient."""
    facts: dict[str, Any] = field(default_factory=dict)
    """JSON data to record with the result, such as the values of options left to the plugin."""

    @cached_property
    def rng(self) -> "Generator":
        """A numpy generator, seeded with `seed`."""
        from numpy.random import default_rng

        return default_rng(self.seed)

    def seed_global_generators(self) -> None:
        import numpy as np

        random.seed(self.seed)
        np.random.seed(self.seed)


def job_fields(job: Job) -> dict[str, Any]:
    """To make a `Training` or a `Babbling` of the same job."""
    return {each.name: getattr(job, each.name) for each in fields(Job)}
