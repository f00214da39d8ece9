"""Euclidean distances between many points at once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hdlib._numerics import row_blocks
from hdlib._validation import Array, as_matrix, require_memory

# Below this fraction of |x|² + |z|², cancellation has cost |x − z|² four of its sixteen digits.
CANCELLATION = 1e-4


def squared_distances(X: ArrayLike, Z: ArrayLike | None = None) -> Array:
    """Return the matrix of |x − z|² for each row x of ``X`` and z of ``Z`` (by default, ``X``).

    One matrix product evaluates |x|² − 2x·z + |z|² on centred data. The pairs for which that
    formula cancels are recomputed from their differences, so equal rows are at distance 0 exactly.

    >>> squared_distances([[0, 0], [3, 4]])
    array([[ 0., 25.],
           [25.,  0.]])
    """
    X = as_matrix(X, "X")
    Z = X if Z is None else as_matrix(Z, "Z", columns=X.shape[1])
    require_memory("the matrix of distances", len(X), len(Z))
    with np.errstate(over="raise", invalid="raise"):
        try:
            return _squared_distances(X, Z)
        except FloatingPointError as error:
            raise ValueError(
                "X is too large in magnitude: its squared distances overflow"
            ) from error


def _squared_distances(X: Array, Z: Array) -> Array:
    centre = Z.mean(axis=0)
    Xc = X - centre
    Zc = Xc if Z is X else Z - centre
    xx, zz = np.vecdot(Xc, Xc), np.vecdot(Zc, Zc)
    D = Xc @ Zc.T
    for rows in row_blocks(len(X), len(Z)):
        block = D[rows]
        lengths = xx[rows, None] + zz
        block *= -2
        block += lengths
        lengths *= CANCELLATION
        i, j = np.divmod(np.flatnonzero(block < lengths), len(Z))
        block[i, j] = paired_squares(X[rows], Z, i, j)
    return D


def paired_squares(X: Array, Z: Array, i: NDArray[np.intp], j: NDArray[np.intp]) -> Array:
    """|X[i] − Z[j]|² for each pair of indices, from the differences."""
    squares = np.empty(len(i))
    for pairs in row_blocks(len(i), X.shape[1]):
        difference = X[i[pairs]] - Z[j[pairs]]
        squares[pairs] = np.vecdot(difference, difference)
    return squares
