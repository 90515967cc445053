"""What a metric is handed to set a reared learner against its control."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import Undefined
from ..base.files import read_json
from ..stats.items import Mean
from ..text.storage import load_sentences
from .job import Job
from .model import Model
from .rearing import Rearing
from .sample import Input, Sample, items_in

if TYPE_CHECKING:
    from pandas import DataFrame

PROBE = "probe.json"


@dataclass(kw_only=True, repr=False)
class Experiment:
    """One model under one seed, reared without something. Each learner is at its best stage."""

    job: Job
    rearing: Rearing
    model: Model
    input: Input
    """The input before rearing."""
    reared: Sample
    control: Sample
    """The ordinary learner or, if over 2% of the words went, one that lost as many at random."""
    null: Sample
    """A second control, with another seed and other sentences lost."""
    controls: dict[str, Sample]
    """`held-out`, `parrot` and `shuffled`, if the metric needs text."""
    folders: dict[str, Path]

    @cached_property
    def heard(self) -> list[str]:
        """What the reared learner heard."""
        return load_sentences(self.folders["heard"])

    @property
    def targets(self) -> list[str]:
        """The distinct held-out sentences that hold what is withheld, and are not in `input`."""
        return list(self._probe["targets"])

    @property
    def others(self) -> list[str]:
        """The same, of those that do not hold it."""
        return list(self._probe["others"])

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The rearing's distinct minimal pairs, without any of which `input` holds a sentence."""
        return list(zip(self._probe["good"], self._probe["bad"], strict=True))

    @property
    def pairs_heard(self) -> int:
        """How many pairs were left out for that reason."""
        return int(self._probe["pairs_heard"])

    @cached_property
    def _probe(self) -> dict[str, Any]:
        return dict(read_json(self.folders["probe"] / PROBE))


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What came of one `Experiment`. The labels hold no paths."""

    rearing: str
    model: str
    seed: int
    rearing_plugin: Rearing
    model_plugin: Model
    has_own_control: bool
    """False if the ordinary learner was the control."""
    numbers: Mapping[str, Mean | Undefined]
    """Those of the rearing, and of every metric's `measure_rearing`."""
    kept: Path
    """The folder in which this metric's `measure_rearing` kept files."""

    @property
    def items(self) -> "DataFrame | None":
        """The rows that it kept for items, if it kept any."""
        return items_in(self.kept)
