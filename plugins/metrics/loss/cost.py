"""What it costs a reared learner to read what was withheld from it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import harness
from harness.helpers.text import count_words

_FEWEST_SENTENCES = 2  # for a spread


def cost_of_rearing(experiment: harness.Experiment) -> harness.Numbers:
    targets, others = experiment.targets, experiment.others
    if min(len(targets), len(others)) < _FEWEST_SENTENCES:
        raise harness.Undefined("too few held-out sentences with a match are new")
    sentences = [*targets, *others]
    lengths = np.array([count_words(sentence) for sentence in sentences])
    is_target = np.arange(len(sentences)) < len(targets)
    control = _bits(experiment.control, sentences)
    numbers = {}
    for suffix, learner in (("", experiment.reared), ("_null", experiment.null)):
        extra = _bits(learner, sentences) - control
        numbers[f"bits_lost{suffix}"] = _beyond_others(extra, lengths, is_target)
        elsewhere = harness.Mean.of_ratio(extra[~is_target], lengths[~is_target])
        numbers[f"bits_per_word_lost_elsewhere{suffix}"] = elsewhere
    return numbers


def _bits(learner: harness.Sample, sentences: Sequence[str]) -> NDArray[np.float64]:
    bits = -np.array(learner.score(sentences)) / math.log(2)
    if not np.isfinite(bits).all():
        raise harness.Undefined("the model gives a held-out sentence no finite score")
    return np.asarray(bits)


def _beyond_others(
    extra: NDArray[np.float64], lengths: NDArray[np.int64], is_target: NDArray[np.bool_]
) -> harness.Mean:
    """The targets' mean, less that of other sentences of the same lengths."""
    others = {length: extra[~is_target & (lengths == length)] for length in np.unique(lengths)}
    usable = np.array([length for length in others if len(others[length]) >= _FEWEST_SENTENCES])
    if not len(usable):
        raise harness.Undefined("too few other held-out sentences to compare with")
    nearest = usable[np.abs(lengths[is_target][:, None] - usable).argmin(axis=1)]
    beyond = extra[is_target] - [others[length].mean() for length in nearest]
    variance = beyond.var(ddof=1) / len(beyond)
    # The others' means are estimates too, and all the targets of one length share theirs.
    for length, count in zip(*np.unique(nearest, return_counts=True), strict=True):
        variance += (count / len(beyond)) ** 2 * others[length].var(ddof=1) / len(others[length])
    spread = math.sqrt(variance * (len(beyond) - 1))
    return harness.Mean.of_spread(float(beyond.mean()), spread, len(beyond))
