"""The targets and their minimal pairs, and each sample's cosines for them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

import harness
from harness import Catenae, Undefined
from harness.helpers.text import count_words

if TYPE_CHECKING:
    from . import Abstraction

_COSINES = "cosines.npy"
_NAMED_IF_RARE = 20


@dataclass(frozen=True)
class Targets:
    catenae: Catenae
    pairs: NDArray[np.int64]
    """Each row has the place of cat1 and of the more abstract cat2."""

    @classmethod
    def load(cls, input: harness.Input) -> Self:
        targets = cls(Catenae.load(input.kept), np.load(input.kept / "pairs.npy"))
        if not len(targets.pairs):
            raise Undefined("the samples are too small for any minimal pair to be frequent enough")
        return targets


def prepare(
    options: "Abstraction", listed: list[str], input: harness.Input, folder: Path
) -> harness.Findings:
    share = input.sample_words / sum(map(count_words, input.sentences))
    chosen = harness.Targets.choose(input.constructicon, share, options, listed)
    targets = Targets(chosen.catenae, chosen.minimal_pairs(input.constructicon))
    targets.catenae.save(folder)
    np.save(folder / "pairs.npy", targets.pairs)
    found = harness.Findings({"targets": len(targets.catenae), "pairs": len(targets.pairs)})
    if len(targets.pairs):
        in_space = _in_space(options, input, targets, folder)
        found.numbers = {**found.numbers, **in_space.numbers}
        found.space, found.neighbours = chosen, in_space.neighbours
    places = Catenae.from_spellings(listed).positions_in(targets.catenae)
    if rare := [catena for catena, place in zip(listed, places, strict=True) if place < 0]:
        found.statements.append(
            "Too rare for a babble of this size, so not among the targets: "
            f"{', '.join(rare[:_NAMED_IF_RARE])}."
        )
    return found


def measure(
    options: "Abstraction", sample: harness.Sample, input: harness.Input
) -> harness.Findings:
    return _in_space(options, sample, Targets.load(input), sample.job.folder)


def cosines_of(sample: harness.Sample, targets: Targets) -> NDArray[np.float64]:
    """NaN for a pair of which the sample lacks a member."""
    if sample.undefined:
        return np.full(len(targets.pairs), np.nan)
    return np.asarray(np.load(sample.kept / _COSINES))


def _in_space(
    options: "Abstraction", sample: harness.Sample, targets: Targets, folder: Path
) -> harness.Findings:
    chosen = harness.Targets(targets.catenae, options.dimensions)
    space = harness.Space.build(sample.constructicon, chosen)
    found = space.cosines(targets.pairs)
    np.save(folder / _COSINES, found)
    defined = found[np.isfinite(found)]
    numbers = {
        "coverage": space.held.mean(),
        "pairs_with_cosine": len(defined),
        "mean_cosine": defined.mean() if len(defined) else Undefined("it holds no minimal pair"),
    }
    return harness.Findings(numbers, neighbours=harness.Neighbours.find(space))
