"""The vectors of a distributional space: co-occurrences, PPMI and SVD."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, qr

from .constructicon import Constructicon
from .cooccurrence import count_later
from .lists import Catenae

Matrix = NDArray[np.float32]

_ROWS_AT_ONCE = 256
_BLOCK = 48  # wide enough for fast matrix products, narrow enough to converge in few columns
_TOLERANCE = 2e-3  # of the smallest singular value kept


def cooccurrences(holding: Any, threads: int = 1) -> Matrix:
    """How many sentences hold each two different targets. `holding` is targets × sentences."""
    transposed, size = holding.tocsc(), holding.shape[0]
    counts = np.zeros((size, size), np.float32)
    both = [
        (each.indptr.astype(np.int64), each.indices.astype(np.int32, copy=False))
        for each in (holding, transposed)
    ]
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda first: count_later(*both, counts, first, threads), range(threads)))
    for start in range(0, size, _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        counts[start:end, :end] += counts[:end, start:end].T
    return counts


def weigh_by_ppmi(counts: Matrix) -> Matrix:
    """In place."""
    sums = counts.sum(axis=1, dtype=np.float64)
    scale = (np.sqrt(sums.sum()) / np.maximum(sums, 1)).astype(np.float32)
    for start in range(0, len(counts), _ROWS_AT_ONCE):
        rows = counts[start : start + _ROWS_AT_ONCE]
        rows *= np.outer(scale[start : start + _ROWS_AT_ONCE], scale)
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
    # Rows of `basis` span the Krylov space. Pages that are never written take up no memory.
    basis, images = np.empty((2, size, size), np.float32)
    block = np.random.default_rng(0).standard_normal((_BLOCK, size), np.float32)
    used, next_check = 0, 3.5 * dimensions
    while used + _BLOCK <= size:
        for _ in range(2):  # twice, as a block that is nearly spanned already loses accuracy
            block = block - (block @ basis[:used].T) @ basis[:used]
            block = qr(block.T, mode="economic", check_finite=False)[0].T
        basis[used : used + _BLOCK] = block
        block = images[used : used + _BLOCK] = block @ matrix
        used += _BLOCK
        if used >= next_check:
            values, rotation = _largest(images[:used] @ basis[:used].T, dimensions)
            reduced = images[:used].T @ rotation
            errors = np.linalg.norm(reduced - basis[:used].T @ rotation * values, axis=0)
            floor = 1e-5 * np.abs(values).max()  # what float32 can resolve
            if errors.max() <= max(_TOLERANCE * np.abs(values).min(), floor):
                return reduced
            next_check = used * 1.2
    values, vectors = _largest(matrix, dimensions)
    return vectors * values


def _largest(matrix: Matrix, count: int) -> tuple[Matrix, Matrix]:
    values, vectors = eigh(matrix, driver="evd", check_finite=False)
    kept = np.argsort(-np.abs(values), kind="stable")[:count]
    return values[kept], vectors[:, kept]


def build_space(
    constructicon: Constructicon, targets: Catenae, dimensions: int
) -> tuple[Matrix, NDArray[np.bool_]]:
    """A unit vector for each target, NaN where it has none, and which targets the sample holds."""
    holding = constructicon.sentences_holding(targets)
    held = np.diff(holding.indptr) > 0
    vectors = np.full((len(targets), min(dimensions, max(1, held.sum()))), np.nan, np.float32)
    if held.any():
        counts = cooccurrences(holding[held], constructicon.threads)
        reduced = reduce(weigh_by_ppmi(counts), dimensions)
        norms = np.linalg.norm(reduced, axis=1, keepdims=True)
        # A target with nothing in the kept dimensions has only rounding error for a direction.
        vectors[held] = reduced / np.where(norms > 1e-4 * norms.max(), norms, np.nan)
    return vectors, held
