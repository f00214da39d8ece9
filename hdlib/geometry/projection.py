"""Random linear maps to fewer dimensions that nearly preserve distances."""

import decimal
import math
from typing import Any

import numpy as np
from scipy import sparse

from hdlib._validation import (
    Array,
    Matrix,
    Seed,
    as_array,
    as_dense_or_sparse,
    as_integer,
    as_real,
    independent_generator,
    require_memory,
)

# A dense product does about this many multiplications in the time a sparse one does one.
_DENSE_ADVANTAGE = 10
_DENSE_BLOCK_ROWS, _SPARSE_BLOCK_ROWS = 4096, 128


def jl_dimension(n: int, eps: float) -> int:
    """Return k = ⌈6 ln(n)/ε²⌉, enough dimensions for the distances among any ``n`` points.

    With probability at least 1 − 1/n, ``random_projection`` to k dimensions then multiplies
    every distance (not its square) by a factor between 1 − ε and 1 + ε.

    >>> jl_dimension(1000, 0.2)
    1037
    """
    n, eps = as_integer(n, "n", at_least=2, at_most=math.inf), as_real(eps, "eps", "(0, 1)")
    # For small ε the answer has more digits than a float does.
    with decimal.localcontext(decimal.Context(prec=700 if eps < 1e-9 else 50)):
        return math.ceil(6 * decimal.Decimal(n).ln() / decimal.Decimal(str(eps)) ** 2)


def random_projection(X: Matrix, k: int, *, rng: Seed = None) -> Array:
    """Map each row v of ``X`` to Gv/√k, where G is k × d with independent N(0, 1) entries.

    ``X`` is dense or sparse, or a single point as a vector. An integer ``rng`` fixes G, so a
    later call with the same ``k`` and ``rng`` applies the same map to new points.

    >>> Y = random_projection(np.eye(500), 100, rng=0)
    >>> Y.shape, np.allclose(random_projection(np.eye(500)[7], 100, rng=0), Y[7])
    ((500, 100), True)
    """
    points, k, shape = _validate(X, k)
    d = points.shape[1]
    require_memory("the Gaussian matrix, which sparse_projection avoids,", k, d)
    G = independent_generator(rng).standard_normal((d, k)).T
    G /= math.sqrt(k)
    return _apply(G, points).reshape(shape)


def sparse_projection(X: Matrix, k: int, *, nonzeros: int | None = None, rng: Seed = None) -> Array:
    """Map each row v of ``X`` to Sv, where each column of S has s entries ±1/√s and k − s zeros.

    The k rows of S are cut into s = ``nonzeros`` nearly equal blocks, and each column has one
    entry in each block, with a random place and sign (Kane and Nelson, 2014). The default
    s = ⌈√k⌉ distorts about as little as ``random_projection``, even if the data are sparse too.
    ``X`` and ``rng`` are as for ``random_projection``.

    >>> np.abs(sparse_projection([1, 0, 0], 16, rng=0)).reshape(4, 4).sum(axis=1)
    array([0.5, 0.5, 0.5, 0.5])
    """
    points, k, shape = _validate(X, k)
    d = points.shape[1]
    s = math.isqrt(k - 1) + 1 if nonzeros is None else as_integer(nonzeros, "nonzeros", at_most=k)
    require_memory("the sparse random matrix", s, d, itemsize=24)
    rng = independent_generator(rng)
    edges = np.arange(s + 1) * k // s
    rows = edges[:-1] + (rng.random((d, s)) * np.diff(edges)).astype(np.intp)
    entries = (rng.integers(2, size=d * s, dtype=bool) - 0.5) * (2 / math.sqrt(s))
    S = sparse.csc_array((entries, rows.ravel(), np.arange(d + 1) * s), shape=(k, d))
    return _apply(S, points).reshape(shape)


def _validate(X: Matrix, k: int) -> tuple[Array | sparse.csr_array, int, tuple[int, ...]]:
    """Return the points as rows, k, and the shape of the result: a vector maps to a vector."""
    given: Any = X if isinstance(X, np.ndarray) or sparse.issparse(X) else as_array(X, "X")
    points = as_dense_or_sparse(given.reshape(1, -1) if given.ndim == 1 else given, "X")
    k = as_integer(k, "k")
    require_memory("the projected points", points.shape[0], k)
    return points, k, (*given.shape[:-1], k)


def _apply(M: Array | sparse.csc_array, X: Array | sparse.csr_array) -> Array:
    """Return XMᵀ as a dense array."""
    with np.errstate(over="ignore", invalid="ignore"):
        Y = _apply_to_dense(M, X) if isinstance(X, np.ndarray) else _apply_to_sparse(M, X)
    if not np.isfinite(Y).all():
        raise ValueError("X is too large in magnitude: its projection overflows")
    return Y


def _apply_to_dense(M: Array | sparse.csc_array, X: Array) -> Array:
    (k, d), n = M.shape, len(X)
    if not isinstance(M, np.ndarray) and n >= k and k * d <= _DENSE_ADVANTAGE * M.nnz:
        M = M.toarray()
    Y = np.empty((n, k))
    # A sparse M takes few rows at a time, so that the sums being accumulated stay in the cache.
    step = _DENSE_BLOCK_ROWS if isinstance(M, np.ndarray) else _SPARSE_BLOCK_ROWS
    for start in range(0, n, step):
        Y[start : start + step] = (M @ X[start : start + step].T).T
    return Y


def _apply_to_sparse(M: Array | sparse.csc_array, X: sparse.csr_array) -> Array:
    if isinstance(M, np.ndarray):
        return X @ M.T
    Y = np.empty((X.shape[0], M.shape[0]))
    step = 2 * _SPARSE_BLOCK_ROWS
    for start in range(0, len(Y), step):
        Y[start : start + step] = (X[start : start + step] @ M.T).toarray()
    return Y
