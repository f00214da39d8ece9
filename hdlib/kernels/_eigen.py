"""The top few eigenvectors of a large symmetric matrix."""

import math

import numpy as np
from scipy import linalg

from hdlib._lanczos import ROUND_OFF, TOLERANCE, Product, lanczos, may_hide_copies
from hdlib._numerics import SMALL_PRODUCT, leading_signs, row_blocks
from hdlib._validation import Array, require_memory

_DENSE_UP_TO = 90
MIN_PRODUCTS = 300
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

    values, vectors = top_eigenpairs(multiply, np.full((1, n), n**-0.5), k, block=2 if k < 8 else 8)
    return unit * values, fix_signs(vectors.T)


def _symmetric_product(V: Array, K: Array) -> Array:
    if K.size <= _CACHED_ENTRIES or len(V) > 16:
        return V @ K
    W = np.zeros(V.shape)
    for rows in row_blocks(len(K), len(K), min(64 * len(K), SMALL_PRODUCT // len(V))):
        panel = K[rows, : rows.stop]
        W[:, rows] = V[:, : rows.stop] @ panel.T
        W[:, : rows.start] += V[:, rows] @ panel[:, : rows.start]
    return W


def top_eigenpairs(multiply: Product, null: Array, k: int, *, block: int) -> tuple[Array, Array]:
    """The k largest eigenvalues of a matrix that sends the rows ``null`` to 0; vectors as rows."""
    n = null.shape[1]
    # Lanczos stalls when the top eigenvalues nearly tie, and the dense solver does not.
    if n - len(null) >= max(_DENSE_UP_TO, 10 * k) and (
        found := iterate(multiply, null, k, block, MIN_PRODUCTS + n // 3)
    ):
        return found
    require_memory("the dense eigenvalue problem", 4, n, n)
    values, vectors = linalg.eigh(multiply(np.eye(n)), driver="evd")
    return values[::-1][:k], vectors.T[::-1][:k]


def iterate(
    multiply: Product, null: Array, k: int, block: int, budget: int
) -> tuple[Array, Array] | None:
    """The top k eigenpairs, or None if ``budget`` products do not find them.

    A vector is accepted when it is right to ten digits, which is when its residual is that much
    smaller than the gap to the other eigenvalues, or when the residual is round-off. Round-off is
    measured against the top eigenvalue, or against 1 if that is larger.
    """
    rng, block = np.random.default_rng(tuple(b"lanczos")), min(block, k)
    for step in lanczos(multiply, null, k, block, rng):
        gaps = step.values[:k] - step.values[1 : k + 1]
        gaps[1:] = np.minimum(gaps[1:], gaps[:-1])
        slack = TOLERANCE * gaps + ROUND_OFF * max(step.values[0], 1)
        # Do not wait for convergence: round-off feeds in the hidden copies, and each one delays it.
        if may_hide_copies(step.values[:k], slack, block):
            return iterate(multiply, null, k, 2 * block, budget - step.products)
        if (step.residuals <= slack).all():
            return step.values[:k], step.vectors(k)
        if step.products > budget:
            break
    return None
