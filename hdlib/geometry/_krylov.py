"""Right singular vectors by Lanczos iteration on AᵀA, which is never formed.

Squaring would drown a small σᵢ in the round-off of σ₁², so the values are found in stages, each at
right angles to the vectors of the larger ones.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from hdlib._lanczos import (
    ROUND_OFF,
    TOLERANCE,
    Estimates,
    Product,
    extend,
    lanczos,
    may_hide_copies,
)
from hdlib._numerics import SMALL_PRODUCT, row_blocks
from hdlib._validation import Array

# Squaring costs σ about 2·log₁₀(σ₁/σ) of its sixteen digits. Allow it to cost five.
SAFE_SQUARED_RATIO = 1e-5


def krylov_subspace(
    A: Array | sparse.sparray, k: int, block: int, budget: float, rng: np.random.Generator
) -> tuple[Array, bool]:
    """Return ``k`` leading right singular vectors, and whether ``budget`` products sufficed."""
    times_gram = _gram_product(A)
    found, sigma_1 = np.empty((0, A.shape[1])), 0.0
    while True:
        steps = lanczos(times_gram, found, k - len(found), block, rng)
        V, s, products, converged = _stage(steps, sigma_1, budget)
        budget, sigma_1 = budget - products, max(sigma_1, s[0])
        if converged and may_hide_copies(s, _slack(s, sigma_1), block):
            block = min(2 * block, k)
        elif len(found) + len(V) == k:
            return np.vstack([found, V]), converged
        else:
            # One step of the power method clears V of the small directions still to be found.
            found = np.vstack([found, extend(found, times_gram(V), rng)[0]])


def _slack(s: Array, sigma_1: float) -> Array:
    """The largest acceptable ‖Aᵀu − σv‖ for each singular value."""
    return TOLERANCE * s + ROUND_OFF * sigma_1


def _stage(
    steps: Iterator[Estimates], sigma_1: float, budget: float
) -> tuple[Array, Array, int, bool]:
    """Return the next vectors, their σ, the products spent, and whether they converged.

    They are all that were wanted, unless some values are too small to be squared beside the first.
    """
    while True:
        step = next(steps)
        s = np.sqrt(np.maximum(step.values[: len(step.residuals)], 0))
        safe = int(np.count_nonzero(s**2 >= SAFE_SQUARED_RATIO * s[0] ** 2))
        slack = _slack(s, max(sigma_1, s[0]))
        if (step.residuals <= np.maximum(s, slack) * slack)[:safe].all():
            return step.vectors(safe), s[:safe], step.products, True
        if step.products >= budget:
            return step.vectors(len(s)), s, step.products, False


def _gram_product(A: Array | sparse.sparray) -> Product:
    """Return the map from V to (VAᵀ)A."""
    transpose = A.T

    def by_sparse_products(V: Array) -> Array:
        if len(V) <= 2:  # SciPy multiplies two vectors faster one at a time
            return np.array([transpose @ (A @ v) for v in V])
        return np.ascontiguousarray((transpose @ (A @ V.T)).T)

    def by_panels(V: Array) -> Array:
        columns, W = np.ascontiguousarray(V.T), np.zeros(V.shape)
        for rows in row_blocks(A.shape[0], A.shape[1], SMALL_PRODUCT // max(len(V), 8)):
            panel = A[rows]  # still in the cache for its second product
            W += (panel @ columns).T @ panel
        return W

    return by_panels if isinstance(A, np.ndarray) else by_sparse_products
