"""The compiled loop that counts co-occurrences."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.compiling import cached_njit

Array = NDArray[Any]


@cached_njit(nogil=True)
def count_later(
    by_target: tuple[Array, Array],
    by_sentence: tuple[Array, Array],
    out: Array,
    first: int,
    step: int,
) -> None:
    """For every `step`th target, add to `out` the sentences that it shares with each later one.

    Both arguments are a sparse matrix's offsets and sorted indices. One row of counts fits in the
    processor's nearest caches, and only half the matrix is counted.
    """
    (target_starts, sentences), (sentence_starts, targets) = by_target, by_sentence
    counts = np.zeros(len(out), np.int32)
    for target in range(first, len(out), step):
        if target_starts[target] == target_starts[target + 1]:
            continue
        for sentence in sentences[target_starts[target] : target_starts[target + 1]]:
            place, start = sentence_starts[sentence + 1] - 1, sentence_starts[sentence]
            while place >= start:
                other = np.uint32(targets[np.uint64(place)])
                if other <= target:
                    break
                counts[other] += 1
                place -= 1
        for later in range(target + 1, len(out)):
            out[target, later] += counts[later]
            counts[later] = 0
