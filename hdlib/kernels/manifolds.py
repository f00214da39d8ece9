"""Coordinates for data near a curved surface: Isomap, LLE and Laplacian eigenmaps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from hdlib._numerics import row_blocks
from hdlib._validation import (
    Array,
    Matrix,
    as_dense_or_sparse,
    as_flag,
    as_integer,
    as_real,
    require_memory,
)
from hdlib.kernels._eigen import fix_signs, top_centred_eigenpairs
from hdlib.kernels._lowest import lowest_eigenvectors, lowest_singular_vectors
from hdlib.kernels._neighbors import (
    directed_graph,
    nearest_neighbors,
    require_connected,
    unit_scale,
)
from hdlib.kernels.geodesics import geodesic_distances

# As a fraction of the largest weight. Dividing by its root costs a coordinate eight digits.
_SMALLEST_DEGREE = 1e-16


@dataclass(frozen=True, eq=False)
class Embedding:
    """One row of ``coordinates`` for each point, and one of the ``eigenvalues`` for each column.

    The largest entry in each column is positive.

    >>> isomap([[0], [1], [5]], 1, neighbors=1).coordinates.round(12).ravel()
    array([-2., -1.,  3.])
    """

    coordinates: Array
    eigenvalues: Array


def isomap(X: ArrayLike, k: int, *, neighbors: int = 10) -> Embedding:
    """Kernel PCA on −½JΔJ, where Δ holds the squared geodesic distances.

    That matrix may be indefinite. An eigenvalue that is not positive gives a column of zeros.

    >>> corner = [[0, 0], [3, 0], [3, 4]]
    >>> np.diff(isomap(corner, 1, neighbors=1).coordinates[:, 0]).round(12)
    array([3., 4.])
    """
    X, unit = unit_scale(X)
    k = as_integer(k, "k", at_most=len(X) - 1)
    Delta = geodesic_distances(X, neighbors=neighbors)
    Delta *= Delta
    Delta *= -0.5
    lam, a = top_centred_eigenpairs(Delta, k)
    lengths = unit * np.sqrt(np.where(lam > 1e-12 * lam[0], lam, 0))
    with np.errstate(over="ignore"):  # the coordinates can be finite when their squares are not
        return Embedding(a * lengths, lengths**2)


def lle_weights(X: ArrayLike, *, neighbors: int = 10, ridge: float = 1e-3) -> sparse.csr_array:
    """Return W, whose row i sums to 1 and best rebuilds xᵢ from its nearest neighbours.

    Row i minimizes |xᵢ − Σⱼ wⱼxⱼ|² + ridge·tr(G)·|w|², where G is the Gram matrix of the
    differences xⱼ − xᵢ.

    >>> lle_weights([[0], [1], [4]], neighbors=2, ridge=1e-9).toarray()[1].round(6)
    array([0.75, 0.  , 0.25])
    """
    X, ridge = unit_scale(X)[0], as_real(ridge, "ridge", "[1e-14, inf)")
    indices = nearest_neighbors(X, neighbors)[0]
    n, m = indices.shape
    require_memory("the local Gram matrices", 16, m, m)
    w = np.empty((n, m))
    for rows in row_blocks(n, m * max(m, X.shape[1])):
        differences = X[indices[rows]] - X[rows, None]
        G = differences @ differences.mT
        trace = np.einsum("ijj->i", G)
        G += np.where(trace > 0, ridge * trace, 1)[:, None, None] * np.eye(m)
        w[rows] = np.linalg.solve(G, np.ones(m))
    return directed_graph(indices, w / w.sum(axis=1, keepdims=True))


def lle(X: ArrayLike, k: int, *, neighbors: int = 10, ridge: float = 1e-3) -> Embedding:
    """Locally linear embedding: the lowest unit eigenvectors ⊥ 1 of M = (I − W)ᵀ(I − W).

    >>> t = np.linspace(0, 3, 50)
    >>> y = lle(np.c_[np.cos(t), np.sin(t)], 1, neighbors=4).coordinates[:, 0]
    >>> bool(abs(np.corrcoef(t, y)[0, 1]) > 0.99)
    True
    """
    W = lle_weights(X, neighbors=neighbors, ridge=ridge)
    n = W.shape[0]
    k = as_integer(k, "k", at_most=n - 1)
    _require_one_closed_group(W)
    A = sparse.eye_array(n, format="csr") - W
    Y = lowest_singular_vectors(A, np.ones(n), k)
    return Embedding(Y, np.sum((A @ Y) ** 2, axis=0))


def graph_eigenmaps(W: Matrix, k: int, *, normalized: bool = True) -> Embedding:
    """The lowest nonconstant solutions of Lv = λDv, with vᵀDv = 1, where L = D − W.

    ``W`` holds the symmetric, nonnegative weights of a connected graph, and D its row sums. With
    ``normalized=False`` the problem is Lv = λv, with vᵀv = 1.

    >>> graph_eigenmaps([[0, 1, 0], [1, 0, 1], [0, 1, 0]], 2).eigenvalues.round(12)
    array([1., 2.])
    """
    return _eigenmaps(_as_weighted_graph(W), k, normalized)


def _eigenmaps(W: sparse.csr_array, k: int, normalized: bool) -> Embedding:
    k = as_integer(k, "k", at_most=W.shape[0] - 1)
    normalized = as_flag(normalized, "normalized")
    unit = W.data.max()
    W.data /= unit
    degrees = W.sum(axis=1)
    if normalized and degrees.min() < _SMALLEST_DEGREE:
        raise ValueError(
            f"vertex {degrees.argmin()} is all but isolated, so its coordinates would be lost in "
            "round-off; remove it, or use a wider kernel for the weights"
        )
    n = len(degrees)
    root = np.sqrt(degrees) if normalized else np.ones(n)
    # Loops cancel in D − W, but a heavy one would leave round-off in place of the other weights.
    if W.diagonal().any():
        W = W - sparse.diags_array(W.diagonal())
        degrees = W.sum(axis=1)
    M = directed_graph(np.arange(n)[:, None], degrees) - W
    M.data /= np.repeat(root, np.diff(M.indptr)) * root[M.indices]
    Y = lowest_eigenvectors(M, root, k)
    V, lam = fix_signs(Y / root[:, None]), np.maximum(np.vecdot(Y.T, (M @ Y).T), 0)
    return Embedding(V / np.sqrt(unit), lam) if normalized else Embedding(V, unit * lam)


def laplacian_eigenmaps(
    X: ArrayLike, k: int, *, neighbors: int = 10, normalized: bool = True
) -> Embedding:
    """``graph_eigenmaps`` of the neighbour graph, in which each choice of a neighbour weighs ½.

    An edge has weight 1 if both ends choose it. A point is never its own neighbour, so this is
    scikit-learn's ``SpectralEmbedding`` with ``n_neighbors = neighbors + 1``.

    >>> y = laplacian_eigenmaps([[0], [1], [3], [7]], 1, neighbors=1).coordinates[:, 0]
    >>> np.argsort(y)
    array([0, 1, 2, 3])
    """
    indices = nearest_neighbors(unit_scale(X)[0], neighbors)[0]
    choices = directed_graph(indices, np.full(indices.shape, 0.5))
    W = choices + choices.T
    require_connected(W)
    return _eigenmaps(W, k, normalized)


def _require_one_closed_group(W: sparse.csr_array) -> None:
    """Each group that picks all its neighbours among itself gives M another null vector."""
    require_connected(W)
    count, group = connected_components(W, connection="strong")
    i, j = W.tocoo().coords
    closed = count - len(np.unique(group[i[group[i] != group[j]]]))
    if closed > 1:
        raise ValueError(
            f"the neighbour graph has {closed} closed components, whose points have no neighbour "
            "outside, and LLE would collapse each to a point; raise neighbors"
        )


def _as_weighted_graph(values: Matrix) -> sparse.csr_array:
    W = sparse.csr_array(as_dense_or_sparse(values, "W"), copy=True)
    W.eliminate_zeros()
    if W.shape[0] != W.shape[1] or W.shape[0] < 2:
        raise ValueError(f"W must be square, with at least 2 rows, but has shape {W.shape}")
    if W.min() < 0:
        raise ValueError(f"W must have no negative weight, but has {W.min()}")
    if abs(W - W.T).max() > 1e-12 * W.max():
        raise ValueError("W must be symmetric; (W + W.T) / 2 is")
    require_connected(W, remedy="add edges")
    return W
