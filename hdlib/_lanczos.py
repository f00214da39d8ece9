"""Block Lanczos iteration: the power method, made to remember its earlier iterates.

Vectors are stored as rows. For a symmetric matrix M, the iteration grows an orthonormal basis V and
the small matrix T = VMVᵀ, whose largest eigenvalues approach those of M.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.linalg.lapack import dsyev

from hdlib._validation import Array, require_memory

Product: TypeAlias = Callable[[Array], Array]  # takes V to VM

TOLERANCE = 1e-10
ROUND_OFF = 1e-15


@dataclass(frozen=True)
class Estimates:
    """Approximate eigenvalues λ, largest first, and ‖Mv − λv‖ for the wanted ones."""

    values: Array
    residuals: Array
    products: int
    _rotation: Array
    _basis: Array

    def vectors(self, count: int) -> Array:
        """The first unit eigenvectors, which must be asked for before the iteration goes on."""
        return self._rotation[:count] @ self._basis


def basis_size(k: int, block: int) -> int:
    """The number of vectors that the iteration holds before it restarts."""
    return 3 * k + 10 * block


def lanczos(
    multiply: Product, found: Array, k: int, block: int, rng: np.random.Generator
) -> Iterator[Estimates]:
    """Yield ever better estimates of the top k eigenpairs at right angles to the rows ``found``."""
    f, d = found.shape
    size = min(f + basis_size(k, block), d - block)
    require_memory("the Krylov basis", size, d)
    V, T = np.empty((size, d)), np.zeros((size, size))
    V[:f] = found
    new, _ = extend(found, rng.standard_normal((block, d)), rng)
    m, products, next_test = f, 0, 2 * k + block
    while True:
        old, m = m, m + block
        V[old:m] = new
        new, coefficients = extend(V[:m], multiply(new), rng)
        T[old:m, :m] = coefficients[:m].T
        products += block
        full = m + block > size
        if products < next_test and not full:
            continue
        next_test = products + block * max(1, products // (8 * block))

        values, rotation = np.linalg.eigh(T[f:m, f:m])  # reads the lower triangle
        values, rotation = values[::-1], rotation.T[::-1]
        # Mv − λv lies in the span of the new block, so its length costs no further product.
        misfit = rotation[:k, -block:] @ coefficients[m:].T
        yield Estimates(values, np.sqrt(np.vecdot(misfit, misfit)), products, rotation, V[f:m])
        if full:
            keep = (2 * k + m - f) // 3
            V[f : f + keep] = rotation[:keep] @ V[f:m]
            m = f + keep
            T[f:m, f:m] = np.diag(values[:keep])


def may_hide_copies(values: Array, slack: Array, block: int) -> bool:
    """A block of b vectors finds at most b copies of a repeated value, so there may be more."""
    return any(
        values[i] - values[i + block - 1] <= 1e4 * slack[i] and values[i] - values[-1] > slack[i]
        for i in range(len(values) - block)
    )


def extend(Q: Array, W: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return orthonormal rows N, orthogonal to those of Q, and C with W = Cᵀ[Q; N]."""
    # Except after a restart, W meets only the last two blocks of Q; the rest removes round-off.
    last = slice(-2 * len(W), None)
    along_last = W @ Q[last].T
    N = W - along_last @ Q[last]
    along_Q = N @ Q.T
    N -= along_Q @ Q
    squares, rotation, _ = dsyev(np.vecdot(N[:, None], N))
    if squares[0] > max(1e-2 * squares[-1], 4 * np.vdot(along_Q, along_Q), 1e-200):
        # Little has cancelled, so the whole block can be made orthonormal in one product.
        N = (rotation / np.sqrt(squares)).T @ N
    else:
        for i in range(len(N)):
            N[i] = _new_direction(N[i], Q, N[:i], rng)
    along_Q[:, last] += along_last
    return N, np.concatenate([along_Q.T, np.vecdot(N[:, None], W)])


def _new_direction(w: Array, Q: Array, N: Array, rng: np.random.Generator) -> Array:
    """Gram–Schmidt against the rows of Q and N, repeated until nothing more cancels."""
    negligible = max(ROUND_OFF * float(np.linalg.norm(w)), 1e-100)
    while True:
        before = np.linalg.norm(w)
        w = w - (Q @ w) @ Q - (N @ w) @ N
        after = np.linalg.norm(w)
        if after <= negligible:
            # Only round-off is left of w, so any other direction will do.
            w, negligible = rng.standard_normal(len(w)), ROUND_OFF
        elif after > 0.7 * before:
            return w / after
