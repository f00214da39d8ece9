"""The leading singular values and vectors of a dense or sparse matrix, with a certificate."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from hdlib._lanczos import basis_size
from hdlib._numerics import rescaled
from hdlib._validation import (
    Array,
    Matrix,
    Seed,
    as_dense_or_sparse,
    as_integer,
    independent_generator,
    require_memory,
)
from hdlib.geometry._krylov import SAFE_SQUARED_RATIO, krylov_subspace
from hdlib.geometry._triples import best_triples, fix_signs

SMALL_RESIDUAL = 1e-9
# Beyond this many columns and rows, a sparse matrix is too large to treat by dense methods.
_DENSE_LIMIT = 5000
# Beyond this many entries, reading a dense matrix costs so much that more vectors should share it.
_CACHED_ENTRIES = 2**18
_OVERHEAD = 2e6  # the interpreter's time for each product, in dense multiplications


@dataclass(frozen=True)
class TruncatedSVD:
    """The factors of A_k = U·diag(s)·Vt, with ``U`` n × k, ``s`` decreasing and ``Vt`` k × d.

    The columns uᵢ of ``U`` are orthonormal, and so are the rows vᵢ of ``Vt``. The entry of vᵢ
    that is largest in size is positive. ``residual`` is the largest ‖Avᵢ − σᵢuᵢ‖ or ‖Aᵀuᵢ − σᵢvᵢ‖,
    divided by σ₁: each entry of ``s`` is within ``residual * s[0]`` of a singular value of A.
    ``converged`` says that every triple is right to about nine digits, or to the round-off of σ₁.

    >>> svd = truncated_svd([[3, 0], [4, 5]], 1)
    >>> svd.approximation().round(6), svd.converged
    (array([[1.5, 1.5],
           [4.5, 4.5]]), True)
    """

    U: Array
    s: Array
    Vt: Array
    residual: float
    converged: bool

    def approximation(self) -> Array:
        """Return the dense n × d matrix A_k = Σ σᵢuᵢvᵢᵀ."""
        require_memory("the approximation", len(self.U), self.Vt.shape[1])
        return (self.U * self.s) @ self.Vt


def truncated_svd(
    A: Matrix, k: int, *, max_products: int = 10_000, rng: Seed = None
) -> TruncatedSVD:
    """Return the ``k`` largest singular values σᵢ of ``A``, with unit vectors Avᵢ = σᵢuᵢ.

    ``A`` is dense or sparse, and is not centred. A small matrix is factorized directly. A large
    one goes through a block Krylov iteration from a random start, until the residual of each
    triple is below 10⁻¹⁰·σᵢ or at the round-off of σ₁. If that is slow, the direct method takes
    over, except for a sparse matrix with over 5,000 rows and columns: there the iteration stops
    with a warning after ``max_products`` products of A with a vector.

    >>> truncated_svd([[3, 0], [4, 5]], 2).s ** 2
    array([45.,  5.])
    >>> print(f"{truncated_svd([[1, 1], [1e-9, 0], [0, 1e-9]], 2).s[1]:.3g}")
    1e-09
    """
    matrix, e = rescaled(as_dense_or_sparse(A, "A"))
    k = as_integer(k, "k", at_most=min(matrix.shape))
    max_products = as_integer(max_products, "max_products")
    require_memory("the singular vectors", sum(matrix.shape), k)
    wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if wide else matrix

    V, finished = _leading_subspace(tall, k, max_products, independent_generator(rng))
    U, s, Vt, residual = best_triples(tall, V, k, e)
    U, Vt = fix_signs(Vt.T, U.T) if wide else fix_signs(U, Vt)
    svd = TruncatedSVD(U, s, Vt, residual, finished and residual < SMALL_RESIDUAL)
    if not svd.converged:
        warnings.warn(
            f"truncated_svd stopped at a residual of {residual:.1e}, because the singular values "
            f"near the k-th are very close together; raise max_products (now {max_products:,})",
            RuntimeWarning,
            stacklevel=2,
        )
    return svd


def _leading_subspace(
    A: Array | sparse.sparray, k: int, max_products: int, rng: np.random.Generator
) -> tuple[Array, bool]:
    """Iterate on a tall matrix while that beats the direct method; say whether we finished."""
    n, d = A.shape
    # Rough costs in dense multiplications: forming AᵀA, and one product with A and Aᵀ.
    if isinstance(A, np.ndarray):
        block = 8 if A.size > _CACHED_ENTRIES else 2
        gram, product = n * d**2, 8 * n * d
    else:
        block = 2 if k < 16 else 4
        gram, product = 200 * A.nnz**2 / n, 60 * A.nnz
    size = basis_size(k, block)
    if 2 * size < d:
        if sparse.issparse(A) and d > _DENSE_LIMIT:
            return krylov_subspace(A, k, block, max_products, rng)
        direct = gram + 4 * d**3 + 1000 * d**2
        budget = min(direct / (product + 30 * size * d + _OVERHEAD), max_products)
        if budget > size:
            # A spectrum that decays needs one basis. A flat one needs several, so do not start
            # on a second unless there is time for a third.
            budget = budget if budget > 3 * size else size
            V, converged = krylov_subspace(A, k, block, budget, rng)
            if converged:
                return V, True
    return _direct_subspace(A, k), True


def _direct_subspace(A: Array | sparse.sparray, k: int) -> Array:
    """Diagonalize AᵀA if that is safe; otherwise take the SVD of R, where A = QR."""
    n, d = A.shape
    require_memory("a direct factorization of A", 6, d, d)
    gram = A.T @ A
    squares, V = linalg.eigh(
        gram if isinstance(gram, np.ndarray) else gram.toarray(), subset_by_index=(d - k, d - 1)
    )
    # Asked for part of a tight cluster, LAPACK can return fewer eigenvalues than requested.
    if len(squares) == k and squares[0] > SAFE_SQUARED_RATIO * squares[-1]:
        return V.T
    A = A if isinstance(A, np.ndarray) else A.tocsr()
    R = np.empty((0, d))
    step = max(2 * d, 2**20 // d)
    for start in range(0, n, step):
        rows = A[start : start + step]
        stacked: Array = np.vstack([R, rows if isinstance(rows, np.ndarray) else rows.toarray()])
        R = linalg.qr(stacked, mode="r")[0][:d]
    return np.linalg.svd(R).Vh[:k]
