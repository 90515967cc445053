"""The truncated SVD of a symmetric matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, qr

Matrix = NDArray[np.float32]

_BLOCK = 48  # wide enough for fast matrix products, narrow enough to converge in few columns
_TOLERANCE = 2e-3  # of the smallest singular value kept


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
