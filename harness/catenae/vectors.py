"""The vectors of a distributional space: co-occurrences, PPMI and SVD."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, qr

from .constructicon import Constructicon
from .cooccurrence import count_later
from .distinct import Places, distinct
from .lists import Catenae

Matrix = NDArray[np.float32]

_ROWS_AT_ONCE = 256
_ROWS_IN_CACHE = 8
_MOST_WORDS_KEPT = 3_000_000  # of a sample whose occurrences are found only once
_END_OF_STRETCH = np.int32(-1).tobytes()
_BLOCK = 48  # wide enough for fast matrix products, narrow enough to converge in few columns
_TOLERANCE = 2e-3  # of the smallest singular value kept


def cooccurrences(stretches: Iterable[Any], targets: int, threads: int = 1) -> Matrix:
    """How many sentences hold each two different targets. A stretch is targets × sentences."""
    counts = np.zeros((targets, targets), np.float32)
    with ThreadPoolExecutor(threads) as pool:
        for holding in stretches:
            add = partial(count_later, _as_arrays(holding), _as_arrays(holding.tocsc()), counts)
            list(pool.map(add, range(threads), [threads] * threads))
    for start in range(0, targets, _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        counts[start:end, :end] += counts[:end, start:end].T
    return counts


def _as_arrays(sparse: Any) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    return sparse.indptr.astype(np.int64), sparse.indices.astype(np.int32, copy=False)


def weigh_by_ppmi(counts: Matrix, sums: NDArray[np.float64], total: float) -> Matrix:
    """In place, given the sum of each target's counts and of all counts."""
    scale = (np.sqrt(total) / np.maximum(sums, 1)).astype(np.float32)
    for start in range(0, len(counts), _ROWS_IN_CACHE):
        rows = counts[start : start + _ROWS_IN_CACHE]
        rows *= np.outer(scale[start : start + _ROWS_IN_CACHE], scale)
        np.log2(np.maximum(rows, 1, out=rows), out=rows)
    return counts


def reduce(matrix: Matrix, dimensions: int) -> Matrix:
    """U·Σ of a symmetric matrix, whose singular vectors are its eigenvectors of largest magnitude.

    Block Lanczos with full reorthogonalisation, until every kept vector has converged.
    """
    size = len(matrix)
    if size <= 5 * dimensions + 2 * _BLOCK:
        values, vectors = _largest(matrix, dimensions)
        return vectors * values
    # Pages that are never written take up no memory.
    basis = np.empty((size, size), np.float32)  # its rows span the Krylov space
    projected = np.zeros((size, size), np.float32)  # the matrix in that basis: its lower half
    rest = np.random.default_rng(0).standard_normal((_BLOCK, size), np.float32)
    next_check = 3.5 * dimensions
    for used in range(_BLOCK, size + 1, _BLOCK):
        newest, last_two = slice(used - _BLOCK, used), slice(max(0, used - 2 * _BLOCK), used)
        basis[newest] = _orthonormal(rest, basis[: used - _BLOCK])
        image = basis[newest] @ matrix
        # But for rounding, the image is at right angles to all earlier blocks.
        projected[newest, last_two] = image @ basis[last_two].T
        rest = image - projected[newest, last_two] @ basis[last_two]
        if used >= next_check:
            values, rotation = _largest(projected[:used, :used], dimensions)
            errors = rest.T @ rotation[newest]
            floor = 1e-5 * np.abs(values).max()  # what float32 can resolve
            allowed = max(_TOLERANCE * np.abs(values).min(), floor)
            if np.linalg.norm(errors, axis=0).max() <= allowed:
                return np.asarray(basis[:used].T @ (rotation * values) + errors)
            next_check = used * 1.2
    values, vectors = _largest(matrix, dimensions)
    return vectors * values


def _orthonormal(block: Matrix, basis: Matrix) -> Matrix:
    """The block's rows, at right angles to each other and to the basis, and of length 1."""
    # Scaled first, as a block that is nearly spanned already would lose its accuracy.
    block = qr(block.T, mode="economic", check_finite=False)[0].T
    block -= (block @ basis.T) @ basis
    return np.asarray(qr(block.T, mode="economic", check_finite=False)[0].T)


def _largest(matrix: Matrix, count: int) -> tuple[Matrix, Matrix]:
    values, vectors = eigh(matrix, driver="evd", check_finite=False)
    kept = np.argsort(-np.abs(values), kind="stable")[:count]
    return values[kept], vectors[:, kept]


def build_space(
    constructicon: Constructicon, targets: Catenae, dimensions: int
) -> tuple[Matrix, NDArray[np.bool_]]:
    """A unit vector for each target, NaN where it has none, and which targets the sample holds."""
    holding = _Holding(constructicon, targets)
    held = holding.frequency > 0
    vectors = np.full((len(targets), min(dimensions, max(1, held.sum()))), np.nan, np.float32)
    if held.any():
        reduced = _reduced(holding, np.flatnonzero(held), dimensions)
        norms = np.linalg.norm(reduced, axis=1, keepdims=True)
        # A target with nothing in the kept dimensions has only rounding error for a direction.
        vectors[held] = reduced / np.where(norms > 1e-4 * norms.max(), norms, np.nan)
    return vectors, held


def _reduced(holding: "_Holding", rows: Places, dimensions: int) -> Matrix:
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


def _ppmi(holding: "_Holding", rows: Places, twins: Matrix) -> Matrix:
    """Each row stands for that many twins, and the diagonal holds the PPMI of two of them."""
    frequency = holding.frequency[rows]
    counts = cooccurrences((each[rows] for each in holding), len(rows), holding.threads)
    np.fill_diagonal(counts, frequency)
    # Summed in float64, where whole numbers stay exact. No target is its own context.
    sums = np.einsum("ij,j", counts, twins, dtype=np.float64) - frequency
    return weigh_by_ppmi(counts, sums, sums @ twins)


class _Holding:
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
