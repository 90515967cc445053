"""Which sentences hold each target, and how many hold each two."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.compiling import cached_njit
from .constructicon import Constructicon
from .lists import Catenae

Array = NDArray[Any]

_ROWS_AT_ONCE = 256
_MOST_WORDS_KEPT = 3_000_000  # of a sample whose occurrences are found only once
_END_OF_STRETCH = np.int32(-1).tobytes()


def cooccurrences(stretches: Iterable[Any], targets: int, threads: int = 1) -> NDArray[np.float32]:
    """How many sentences hold each two different targets. A stretch is targets × sentences."""
    counts = np.zeros((targets, targets), np.float32)
    with ThreadPoolExecutor(threads) as pool:
        for holding in stretches:
            add = partial(_count_later, _as_arrays(holding), _as_arrays(holding.tocsc()), counts)
            list(pool.map(add, range(threads), [threads] * threads))
    for start in range(0, targets, _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        counts[start:end, :end] += counts[:end, start:end].T
    return counts


def _as_arrays(sparse: Any) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    return sparse.indptr.astype(np.int64), sparse.indices.astype(np.int32, copy=False)


class Holding:
    """Which sentences hold each target. It can be read again and again, a stretch at a time."""

    def __init__(self, constructicon: Constructicon, targets: Catenae) -> None:
        self.threads = constructicon.threads
        self._find = partial(constructicon.stretches_holding, targets)
        is_small = len(constructicon.forest.parent) <= _MOST_WORDS_KEPT
        self._kept = list(self._find()) if is_small else None
        self.frequency = np.zeros(len(targets), np.int64)
        hashes = [sha256() for _ in range(len(targets))]
        for stretch in self:
            self.frequency += np.diff(stretch.indptr)
            sentences = stretch.indices.astype(np.int32, copy=False)
            for so_far, (start, end) in zip(hashes, pairwise(stretch.indptr), strict=True):
                so_far.update(sentences[start:end].tobytes() + _END_OF_STRETCH)
        self.digests = [each.digest() for each in hashes]
        """Equal for targets that are in the very same sentences."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self._kept or self._find())


@cached_njit(nogil=True)
def _count_later(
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
