"""The lowest eigenvectors of a graph's positive semidefinite matrix M, after its null vector.

They are the top eigenvectors both of the pseudoinverse and of cI − M. The first needs few Lanczos
steps, but needs a factorization, which is sparse only if the graph has narrow cuts.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import SuperLU, splu

from hdlib._lanczos import Product
from hdlib._validation import Array, require_memory
from hdlib.kernels._eigen import MIN_PRODUCTS, fix_signs, iterate, top_eigenpairs

_MAX_PRODUCTS = 50_000
_RESOLVED_RATIO = 1e-5
_LARGEST_INVERSE = 1e18  # beyond this, two solves magnify round-off more than projections remove


def lowest_eigenvectors(M: sparse.csr_array, null_vector: Array, k: int) -> Array:
    """Return k unit eigenvectors of a Laplacian-like matrix, as columns."""
    known, width = null_vector[None] / linalg.norm(null_vector), _widest_frontier(M, True)
    largest = M.diagonal().max()  # no eigenvalue of a Laplacian exceeds twice this
    if (V := _by_products(lambda v: M @ v / (2 * largest), M.nnz, width, known, k)) is None:
        V = _by_own_factors(M, width, known, k)
    return fix_signs(V.T)


def lowest_singular_vectors(A: sparse.csr_array, null_vector: Array, k: int) -> Array:
    """The same for M = AᵀA. The factors of A are much sparser than M's, and keep more digits."""
    known, width = null_vector[None] / linalg.norm(null_vector), _widest_frontier(A, False)
    transpose, sizes = A.T, abs(A)
    bound = (sizes.T @ sizes.sum(axis=1)).max()
    if (
        V := _by_products(lambda v: transpose @ (A @ v) / bound, 2 * A.nnz, width, known, k)
    ) is None:
        factors = _factorize(A, width, pivot_threshold=0.1)
        # If 0 is a repeated eigenvalue of A with one eigenvector, the shift barely lifts σ = 0.
        if linalg.norm(factors.solve(known[0])) > _LARGEST_INVERSE:
            return fix_signs(_by_own_factors((transpose @ A).tocsr(), width, known, k).T)

        def inverse(known: Array) -> Product:
            # At right angles to the known rows Z, M has the inverse A⁻¹PA⁻ᵀ, where P removes A⁻ᵀZᵀ.
            left = np.linalg.qr(factors.solve(known.T)).Q.T
            return lambda V: factors.solve(_without(left, factors.solve(V.T).T).T, "T").T

        V = _by_inverse(inverse, known, k)
    return fix_signs(V.T)


def _without(known: Array, V: Array) -> Array:
    return V - V.dot(known.T).dot(known)


def _widest_frontier(graph: sparse.csr_array, symmetric: bool) -> int:
    """The longest queue in a breadth-first search, which estimates the factors' dense block."""
    order, parent = breadth_first_order(graph, 0, directed=symmetric)
    place = np.empty(graph.shape[0], dtype=np.intp)
    place[order] = np.arange(len(order))
    return int((place[order[1:]] - place[parent[order[1:]]]).max(initial=1))


def _by_products(
    times: Callable[[Array], Array], entries: int, width: int, known: Array, k: int
) -> Array | None:
    """Try Lanczos on 2I − M, where ‖M‖ ≤ 1, for about half the time that factorizing would take."""
    n = known.shape[1]
    budget = min(width**3 // (20 * (entries + 30 * n)), _MAX_PRODUCTS)
    if budget <= MIN_PRODUCTS or n <= 10 * k:
        return None
    found = iterate(lambda V: _without(known, 2 * V - [times(v) for v in V]), known, k, 2, budget)
    return found[1] if found else None


def _factorize(A: sparse.csr_array, width: int, *, pivot_threshold: float) -> SuperLU:
    """Factorize Aᵀ, with its diagonal raised just enough to make it regular."""
    require_memory("the factorization of the graph's matrix", width, width, itemsize=24)
    shifted = A.T.copy()  # SuperLU wants columns
    shifted.setdiag(A.diagonal() + 1e-14)
    return splu(
        shifted,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=pivot_threshold,
        relax=1,  # few columns of a graph's factors share a pattern, so small groups are faster
        panel_size=8,
        options={"SymmetricMode": True},
    )


def _by_own_factors(M: sparse.csr_array, width: int, known: Array, k: int) -> Array:
    factors = _factorize(M / M.diagonal().max(), width, pivot_threshold=0)  # definite: no pivoting
    return _by_inverse(lambda _: lambda V: factors.solve(V.T, "T").T, known, k)


def _by_inverse(inverse: Callable[[Array], Product], known: Array, k: int) -> Array:
    """``inverse(known)`` multiplies by M's inverse, at right angles to the known eigenvectors."""
    # A nearly disconnected graph gives the inverse huge eigenvalues, whose round-off swamps the
    # others. So keep what is resolved, project it out, and look again.
    while (missing := k + 1 - len(known)) > 0:
        multiply = _between_projections(inverse(known), known)
        values, vectors = top_eigenpairs(multiply, known, missing, block=2)
        # Round-off in a nearly singular solve blurs the vectors, and can invent some. One step of
        # the power method sharpens the real ones, and leaves nothing new of the others.
        images = multiply(vectors[values / values[0] >= _RESOLVED_RATIO])
        Q, R = np.linalg.qr(np.vstack([known, images]).T)
        lengths = abs(R.diagonal()[len(known) :])
        real = np.minimum.accumulate(lengths) >= _RESOLVED_RATIO * lengths[0]
        known = np.vstack([known, Q.T[len(known) :][real]])
    return known[1:]


def _between_projections(multiply: Product, known: Array) -> Product:
    return lambda V: _without(known, multiply(_without(known, V)))
