"""How much a map has changed the distances among a set of points."""

import itertools
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hdlib._numerics import rescaled, row_blocks
from hdlib._validation import Array, Matrix, as_dense_or_sparse
from hdlib.geometry._rough import RoughPoints, roughen
from hdlib.geometry.distances import CANCELLATION, paired_squares, squared_distances

Points: TypeAlias = Array | sparse.csr_array

# Long rows need large tiles to keep the matrix product fast; short ones gain more from the cache.
_LARGE_TILE, _SMALL_TILE, _SHORT_ROW = 1024, 384, 200
# A tile yields this many distances in the time that one pair takes by itself.
_TILE_ADVANTAGE, _FEW = 50, 16
_TRUSTED = 100  # a rough value is used only if it is this many times its possible error


def distortion(X: Matrix, Y: Matrix) -> float:
    """Return the worst relative change of a distance, when row i of ``X`` maps to row i of ``Y``.

    This is the least ε with ``(1 − ε)|x − x′| ≤ |y − y′| ≤ (1 + ε)|x − x′|`` for all pairs.
    Equal rows of ``X`` count as one point, so a pair of them is skipped. Either matrix may be
    sparse. Time grows with the number of pairs, but memory does not.

    >>> distortion([[0, 0], [3, 4], [3, 4]], [[0], [4], [4]])  # doctest: +NUMBER
    0.2000
    """
    X, x_exponent = rescaled(as_dense_or_sparse(X, "X"))
    Y, y_exponent = rescaled(as_dense_or_sparse(Y, "Y"))
    n = X.shape[0]
    if Y.shape[0] != n:
        raise ValueError(f"Y must have one row for each of the {n} rows of X, but has {Y.shape[0]}")
    least, greatest = np.inf, -np.inf
    for before, after in _candidates(X, Y):
        before[before == 0] = np.nan  # fmin and fmax skip NaN
        after /= before
        least = np.fmin.reduce(after, axis=None, initial=least)
        greatest = np.fmax.reduce(after, axis=None, initial=greatest)
    if least > greatest:
        return 0.0  # all the points coincide, so there is no distance to change
    stretches = np.ldexp(np.sqrt([least, greatest]), y_exponent - x_exponent)
    return float(np.abs(stretches - 1).max())


def _candidates(X: Points, Y: Points) -> Iterator[tuple[Array, Array]]:
    """Yield squared distances in X and in Y, for pairs that include the most distorted ones."""
    n, width = X.shape[0], X.shape[1] + Y.shape[1]
    size = _SMALL_TILE if width <= _SHORT_ROW else _LARGE_TILE
    blocks = [slice(start, start + size) for start in range(0, n, size)]
    rough_X = rough_Y = None
    if isinstance(X, np.ndarray) and isinstance(Y, np.ndarray):
        rough_X, rough_Y = roughen(X), roughen(Y)
    for rows, columns in itertools.combinations_with_replacement(blocks, 2):
        if rough_X and rough_Y:
            A, B = X[rows], X[columns]
            i, j = np.divmod(_suspects(rough_X, rough_Y, rows, columns), len(B))
            if len(i) <= _FEW + len(A) * len(B) // _TILE_ADVANTAGE:
                yield paired_squares(A, B, i, j), paired_squares(Y[rows], Y[columns], i, j)
                continue
            rough_X = None  # the ratios are too alike to tell apart, as for a rotation
        yield _tile(X, rows, columns), _tile(Y, rows, columns)


def _suspects(X: RoughPoints, Y: RoughPoints, rows: slice, columns: slice) -> NDArray[np.intp]:
    """The places in the flattened tile at which |y − y′|/|x − x′| could be least or greatest."""
    before, after = X.tile(rows, columns), Y.tile(rows, columns)
    if rows == columns:
        for D in (before, after):
            np.fill_diagonal(D, np.nan)  # NaN fails every comparison, and fmin and fmax skip it
    close = np.flatnonzero((before < _TRUSTED * X.error) | (after < _TRUSTED * Y.error))
    before.ravel()[close] = after.ravel()[close] = np.nan
    # Each remaining value is within a factor 1 ± δ of the truth.
    delta = max(X.error / _least(before), Y.error / _least(after))
    slack = ((1 + delta) / (1 - delta)) ** 2
    ratio = np.divide(after, before, out=after)
    least, greatest = _least(ratio), float(np.fmax.reduce(ratio, axis=None))
    return np.append(close, np.flatnonzero((ratio <= least * slack) | (ratio >= greatest / slack)))


def _least(D: NDArray[np.float32]) -> float:
    return float(np.fmin.reduce(D, axis=None))


def _tile(X: Points, rows: slice, columns: slice) -> Array:
    if isinstance(X, np.ndarray):
        return squared_distances(X[rows], None if rows == columns else X[columns])
    return _sparse_squared_distances(X[rows], X[columns])


def _sparse_squared_distances(A: sparse.csr_array, B: sparse.csr_array) -> Array:
    """Like ``squared_distances``, but with no centring, which would fill in the zeros."""
    lengths = (A * A).sum(axis=1)[:, None] + (B * B).sum(axis=1)
    D = lengths - 2 * (A @ B.T).toarray()
    close = np.flatnonzero(CANCELLATION * lengths > D)
    most_entries = 1 + int(np.diff(A.indptr).max() + np.diff(B.indptr).max())
    for pairs in row_blocks(len(close), most_entries):
        i, j = np.divmod(close[pairs], B.shape[0])
        D[i, j] = (A[i] - B[j]).power(2).sum(axis=1)
    return D
