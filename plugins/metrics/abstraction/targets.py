"""The targets and their minimal pairs, and each sample's cosines for them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

import harness
from harness import Catenae, Constructicon, Undefined
from harness.helpers.text import count_words

from .space import build_space, cooccurrences, cosines

if TYPE_CHECKING:
    from . import Abstraction

_COSINES = "cosines.npy"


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


def choose_targets(
    options: "Abstraction", input: Constructicon, listed: list[str], babble_share: float
) -> Catenae:
    lists = [input.top(options.targets, max_size=3)]
    if options.lexical_targets:
        lists.append(input.top(options.lexical_targets, "lexical", max_size=3))
    if listed:
        lists.append(input.look_up(listed))
    catenae = Catenae.union(lists)
    expected = catenae.frequency * babble_share
    return catenae[(expected >= options.min_expected) & (expected > 0)]


def minimal_pairs(input: Constructicon, targets: Catenae) -> NDArray[np.int64]:
    pairs = np.argwhere(cooccurrences(input.sets_showing(targets), input.threads))
    steps = targets.levels[pairs[:, 1]] - targets.levels[pairs[:, 0]]
    return pairs[(steps >= 0).all(axis=1) & steps.any(axis=1)]


def prepare(
    options: "Abstraction", listed: list[str], input: harness.Input, folder: Path
) -> harness.Findings:
    share = input.sample_words / sum(map(count_words, input.sentences))
    catenae = choose_targets(options, input.constructicon, listed, share)
    targets = Targets(catenae, minimal_pairs(input.constructicon, catenae))
    catenae.save(folder)
    np.save(folder / "pairs.npy", targets.pairs)
    numbers = {"targets": len(catenae), "pairs": len(targets.pairs)}
    if len(targets.pairs):
        numbers |= _in_space(options, input, targets, folder)
    rare = [
        c
        for c, place in zip(
            listed, Catenae.from_spellings(listed).positions_in(catenae), strict=True
        )
        if place < 0
    ]
    said = f"Too rare for a babble of this size, so not among the targets: {', '.join(rare[:20])}."
    return harness.Findings(numbers, statements=[said] * bool(rare))


def measure(
    options: "Abstraction", sample: harness.Sample, input: harness.Input
) -> harness.Numbers:
    return _in_space(options, sample, Targets.load(input), sample.job.folder)


def cosines_of(sample: harness.Sample, targets: Targets) -> NDArray[np.float64]:
    """NaN for a pair of which the sample lacks a member."""
    if sample.undefined:
        return np.full(len(targets.pairs), np.nan)
    return np.asarray(np.load(sample.kept / _COSINES))


def _in_space(
    options: "Abstraction", sample: harness.Sample, targets: Targets, folder: Path
) -> dict[str, Any]:
    vectors, held = build_space(sample.constructicon, targets.catenae, options.dimensions)
    found = cosines(vectors, targets.pairs)
    np.save(folder / _COSINES, found)
    defined = found[np.isfinite(found)]
    return {
        "coverage": held.mean(),
        "pairs_with_cosine": len(defined),
        "mean_cosine": defined.mean() if len(defined) else Undefined("it holds no minimal pair"),
    }
