"""A few eigenvectors from either end of the spectrum of a large symmetric matrix."""

import math

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import splu

from hdlib._lanczos import ROUND_OFF, TOLERANCE, Product, lanczos, may_hide_copies
from hdlib._numerics import SMALL_PRODUCT, leading_signs, row_blocks
from hdlib._validation import Array, require_memory

_DENSE_UP_TO = 90
_MIN_PRODUCTS, _MAX_PRODUCTS = 300, 50_000
_RESOLVED_RATIO = 1e-5
# Beyond this many entries, a product's time goes into reading the matrix, so we read only half.
_CACHED_ENTRIES = 2**20


def fix_signs(vectors: Array) -> Array:
    """Make the largest entry of each column positive; the first of them, if several tie."""
    return vectors * leading_signs(vectors.T)


def top_centred_eigenpairs(K: Array, k: int) -> tuple[Array, Array]:
    """The k largest eigenvalues of JKJ, largest first, and unit eigenvectors as columns.

    K is positive semidefinite or a multiple of squared distances, so that its diagonal and first
    row reveal the size of its entries.
    """
    n, largest = len(K), max(K.diagonal().max(), np.abs(K[0]).max())
    if largest > 1e305 / n:
        raise ValueError("X is too large in magnitude for this kernel: the eigenvalues overflow")
    unit = math.sqrt(n) * largest or 1.0

    def multiply(V: Array) -> Array:
        W = _symmetric_product(V - V.sum(axis=1, keepdims=True) / n, K) / unit
        return W - W.sum(axis=1, keepdims=True) / n

    values, vectors = _top_eigenpairs(multiply, n, k, block=2 if k < 8 else 8)
    return unit * values, fix_signs(vectors.T)


def _symmetric_product(V: Array, K: Array) -> Array:
    if K.size <= _CACHED_ENTRIES or len(V) > 16:
        return V @ K
    W = np.zeros(V.shape)
    for rows in row_blocks(*K.shape, min(64 * len(K), SMALL_PRODUCT // len(V))):
        panel = K[rows, : rows.stop]
        W[:, rows] = V[:, : rows.stop] @ panel.T
        W[:, : rows.start] += V[:, rows] @ panel[:, : rows.start]
    return W


def bottom_eigenvectors(M: sparse.csr_array, null_vector: Array, k: int) -> Array:
    """The k lowest eigenvectors of a sparse PSD matrix after its null vector, as columns.

    They are the top eigenvectors both of the pseudoinverse and of cI − M. The first needs few
    Lanczos steps, but needs a factorization, which is sparse only if the graph has narrow cuts.
    """
    n = M.shape[0]
    known = null_vector[None] / linalg.norm(null_vector)

    def project(V: Array) -> Array:
        return V - V.dot(known.T).dot(known)

    width = _widest_frontier(M)
    # This many products cost about half as much as the factorization.
    budget = min(width**3 // (20 * (M.nnz + 30 * n)), _MAX_PRODUCTS)
    if budget > _MIN_PRODUCTS and n > 10 * k:
        half_c = abs(M).sum(axis=1).max()
        
        def reflect(V: Array) -> Array:
            return project(2 * V - np.array([M @ v for v in V]) / half_c)

        if found := _iterate(reflect, n, k, 2, budget):
            return fix_signs(found[1].T)

    require_memory("the factorization of the graph's matrix", width, width, itemsize=24)
    # The shift changes no eigenvector, and makes the matrix definite so that it needs no pivoting.
    definite = M.T / M.diagonal().max()
    definite.setdiag(definite.diagonal() + 1e-14)
    factors = splu(
        definite,  # SuperLU wants columns, and solves fastest with the transpose
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,  # few columns of a graph's factors share a pattern, so small groups are faster
        panel_size=8,
        options={"SymmetricMode": True},
    )

    def invert(V: Array) -> Array:
        return project(factors.solve(project(V).T, "T").T)

    # A nearly disconnected graph gives the inverse huge eigenvalues, whose round-off swamps the
    # others. So keep what is resolved, project it out, and look again.
    while (missing := k + 1 - len(known)) > 0:
        values, vectors = _top_eigenpairs(invert, n, missing, block=2)
        known = np.vstack([known, vectors[values / values[0] >= _RESOLVED_RATIO]])
    return fix_signs(known[1:].T)


def _widest_frontier(M: sparse.csr_array) -> int:
    """The longest queue in a breadth-first search, which estimates the factors' dense block."""
    order, parent = breadth_first_order(M, 0)
    place = np.empty(M.shape[0], dtype=np.intp)
    place[order] = np.arange(len(order))
    return int((place[order[1:]] - place[parent[order[1:]]]).max(initial=1))


def _top_eigenpairs(multiply: Product, n: int, k: int, *, block: int) -> tuple[Array, Array]:
    # Lanczos stalls when the top eigenvalues nearly tie, and the dense solver does not.
    if n > max(_DENSE_UP_TO, 10 * k) and (
        found := _iterate(multiply, n, k, block, _MIN_PRODUCTS + n // 3)
    ):
        return found
    require_memory("the dense eigenvalue problem", 4, n, n)
    values, vectors = linalg.eigh(multiply(np.eye(n)), driver="evd")
    return values[::-1][:k], vectors.T[::-1][:k]


def _iterate(
    multiply: Product, n: int, k: int, block: int, budget: int
) -> tuple[Array, Array] | None:
    """The top k eigenpairs, or None if ``budget`` products do not find them.

    A vector is accepted when it is right to ten digits, which is when its residual is that much
    smaller than the gap to the other eigenvalues, or when the residual is round-off. Round-off is
    measured against the top eigenvalue, or against 1 if that is larger.
    """
    rng, block = np.random.default_rng(tuple(b"lanczos")), min(block, k)
    for step in lanczos(multiply, np.empty((0, n)), k, block, rng):
        gaps = step.values[:k] - step.values[1 : k + 1]
        gaps[1:] = np.minimum(gaps[1:], gaps[:-1])
        slack = TOLERANCE * gaps + ROUND_OFF * max(step.values[0], 1)
        if (step.residuals <= slack).all():
            if may_hide_copies(step.values[:k], slack, block):
                return _iterate(multiply, n, k, 2 * block, budget - step.products)
            return step.values[:k], step.vectors(k)
        if step.products > budget:
            break
    return None
