"""The vectors of a distributional space: co-occurrences, PPMI and SVD."""

import numpy as np
from numpy.typing import NDArray

from .constructicon import Constructicon
from .cooccurrence import Holding, cooccurrences
from .distinct import Places, distinct
from .lists import Catenae
from .svd import Matrix, reduce

_ROWS_IN_CACHE = 8


def weigh_by_ppmi(counts: Matrix, sums: NDArray[np.float64], total: float) -> Matrix:
    """In place, given the sum of each target's counts and of all counts."""
    scale = (np.sqrt(total) / np.maximum(sums, 1)).astype(np.float32)
    for start in range(0, len(counts), _ROWS_IN_CACHE):
        rows = counts[start : start + _ROWS_IN_CACHE]
        rows *= np.outer(scale[start : start + _ROWS_IN_CACHE], scale)
        np.log2(np.maximum(rows, 1, out=rows), out=rows)
    return counts


def build_space(
    constructicon: Constructicon, targets: Catenae, dimensions: int
) -> tuple[Matrix, NDArray[np.bool_]]:
    """A unit vector for each target, NaN where it has none, and which targets the sample holds."""
    holding = Holding(constructicon, targets)
    held = holding.frequency > 0
    vectors = np.full((len(targets), min(dimensions, max(1, held.sum()))), np.nan, np.float32)
    if held.any():
        reduced = _reduced(holding, np.flatnonzero(held), dimensions)
        norms = np.linalg.norm(reduced, axis=1, keepdims=True)
        # A target with nothing in the kept dimensions has only rounding error for a direction.
        vectors[held] = reduced / np.where(norms > 1e-4 * norms.max(), norms, np.nan)
    return vectors, held


def _reduced(holding: Holding, rows: Places, dimensions: int) -> Matrix:
    """U·Σ of the PPMI of the targets in `rows`.

    Up to half of the targets are *twins*, which occur in the very same sentences, as [the _NOUN]
    and [the @obj] may. A matrix with one row for each set of twins has the same singular vectors,
    except those that tell twins apart. Their singular value is the PPMI of two twins, which only
    in a tiny sample is large enough to be kept. Then the whole matrix is used.
    """
    first, set_of = distinct(holding.digests[row] for row in rows)
    twins = np.bincount(set_of).astype(np.float32)
    matrix = _ppmi(holding, rows[first], twins)
    between_twins = matrix.diagonal().copy()
    matrix *= np.sqrt(twins)
    matrix *= np.sqrt(twins)[:, None]
    np.fill_diagonal(matrix, between_twins * (twins - 1))
    reduced = reduce(matrix, dimensions)
    least_kept = np.linalg.norm(reduced[:, -1]) if len(first) >= dimensions else 0
    if least_kept > between_twins[twins > 1].max(initial=-1):
        return np.asarray((reduced / np.sqrt(twins)[:, None])[set_of])
    del matrix
    matrix = _ppmi(holding, rows, np.ones(len(rows), np.float32))
    np.fill_diagonal(matrix, 0)
    return reduce(matrix, dimensions)


def _ppmi(holding: Holding, rows: Places, twins: Matrix) -> Matrix:
    """Each row stands for that many twins, and the diagonal holds the PPMI of two of them."""
    frequency = holding.frequency[rows]
    counts = cooccurrences((each[rows] for each in holding), len(rows), holding.threads)
    np.fill_diagonal(counts, frequency)
    # Summed in float64, where whole numbers stay exact. No target is its own context.
    sums = np.einsum("ij,j", counts, twins, dtype=np.float64) - frequency
    return weigh_by_ppmi(counts, sums, sums @ twins)
