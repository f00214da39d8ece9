"""Support vector machines: minimize ½|w|² + C Σ ξ_i subject to y_i(w·φ(x_i) + b) ≥ 1 − ξ_i."""

import math
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dgemqrt, dgeqrt

from hdlib._kernel_calls import KernelLike
from hdlib._validation import Array, as_labels, as_matrix, as_real, require_memory
from hdlib.kernels._base import Kernel, as_kernel, kernel_product
from hdlib.kernels._duality_gap import Candidate, certify
from hdlib.kernels._interior_point import solve_on_features
from hdlib.kernels._smo import smo_rounds
from hdlib.kernels.functions import Gaussian, Laplace, Linear

_LINEAR = Linear()
_MAX_SMO_STEPS = 10**7
_MAX_FEATURE_ENTRIES = 2**25


@dataclass(frozen=True, eq=False)
class SVM:
    """The classifier sign(w·φ(x) + bias), with the multipliers that certify it.

    ``alpha`` is feasible for the dual and the classifier for the primal, so the optimal value lies
    between ``dual_objective`` and ``primal_objective``. Their difference, ``duality_gap``, also
    bounds half the squared distance from w to the optimal w, and to Σ α_i y_i φ(x_i).
    The attribute ``w`` is ``None`` unless the kernel is ``Linear()``.

    >>> model = fit_svm([[0], [4], [5]], ["no", "yes", "yes"], C=np.inf)
    >>> model.support, round(model.margin, 9), model.predict([[1.9], [2.1]]).tolist()
    (array([0, 1]), 2.0, ['no', 'yes'])
    """

    alpha: Array = field(repr=False)
    w: Array | None = field(repr=False)
    bias: float
    margin: float
    """1/|w|, half the width of the slab between the scores −1 and 1."""
    primal_objective: float
    dual_objective: float
    duality_gap: float
    converged: bool
    classes: NDArray[Any]
    kernel: Kernel
    _centres: Array = field(repr=False)
    _weights: Array = field(repr=False)

    @property
    def support(self) -> NDArray[np.intp]:
        """The positions of the support vectors, the examples with α_i > 0."""
        return np.flatnonzero(self.alpha)

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the score w·φ(x) + bias of each row, which is positive for the larger label."""
        X = as_matrix(X, "X", columns=self._centres.shape[1])
        return kernel_product(self.kernel, X, self._centres, self._weights) + self.bias

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the label of each row. A score of 0 gets the smaller label."""
        return self.classes[(self.decision_function(X) > 0).astype(np.intp)]


def fit_svm(
    X: ArrayLike, y: ArrayLike, *, C: float = 1.0, kernel: KernelLike = _LINEAR, tol: float = 1e-6
) -> SVM:
    """Maximize Σα_i − ½ Σ α_i α_j y_i y_j k(x_i, x_j) subject to 0 ≤ α ≤ C and Σ α_i y_i = 0.

    ``C=inf`` is the hard margin, and raises ``ValueError`` if the classes are not separable, or
    if their margin is lost in round-off. That happens below about 1e-13 of the longest feature
    vector for the linear kernel, and 1e-8 for others, whose values are squared lengths.

    ``kernel`` is any positive semidefinite function ``kernel(X, Z)``. The solver stops once the
    duality gap is at most ``tol`` times the primal objective, and warns if it cannot get there.
    Where several biases are optimal, it returns the middle one.

    The linear kernel is solved by an interior-point method. Others are solved by SMO, on a few
    thousand rows of the Gram matrix at most; if SMO crawls and that matrix has low rank, its
    factor goes to the interior-point method.

    >>> model = fit_svm([[0, 0], [2, 0], [0, 2], [3, 3]], [-1, 1, 1, 1], C=np.inf)
    >>> model.w.round(9), round(model.bias, 9), model.alpha.round(9)
    (array([1., 1.]), -1.0, array([1. , 0.5, 0.5, 0. ]))
    """
    X = as_matrix(X, "X")
    y, classes = as_labels(y, len(X))
    C, tol = as_real(C, "C", "(0, inf]"), as_real(tol, "tol", "(0, 1)")
    kernel = as_kernel(kernel)
    if math.isinf(C):
        _refuse_contradictions(X, y)

    if isinstance(kernel, Linear):
        found = _solve_linear(X, y, C, tol)
        w, centres, weights = found.weights, found.weights[None].copy(), np.ones(1)
    else:
        found = _solve_with_kernel(X, y, C, kernel, tol)
        used = np.flatnonzero(found.weights) if found.weights.any() else np.arange(1)
        w, centres, weights = None, X[used], found.weights[used]
    if math.isinf(found.primal) and math.isinf(C):
        raise ValueError(_why_no_separator(kernel))
    # The solver saw centred data. Far from the origin, its margin may be only the round-off in X.
    if w is not None and math.isinf(C) and (y * (X @ w + found.bias) <= 0).any():
        raise ValueError(_why_no_separator(kernel))

    converged = found.relative_gap <= tol
    if not converged:
        warnings.warn(
            f"the SVM stopped with a duality gap of {found.relative_gap:.1e} times its objective, "
            f"above tol={tol:g}; standardize the columns of X, or lower C",
            RuntimeWarning,
            stacklevel=2,
        )
    margin = 1 / math.sqrt(found.norm2) if found.norm2 > 0 else math.inf
    gap = abs(found.primal - found.dual)
    certificate = found.primal, found.dual, gap, converged
    return SVM(found.alpha, w, found.bias, margin, *certificate, classes, kernel, centres, weights)


def _refuse_contradictions(X: Array, y: Array) -> None:
    rows = X + 0.0  # turns −0.0 into 0.0
    negatives = {rows[i].tobytes(): i for i in np.flatnonzero(y < 0)}
    for j in np.flatnonzero(y > 0):
        if (i := negatives.get(rows[j].tobytes())) is not None:
            raise ValueError(
                f"the classes are not separable: rows {i} and {j} of X are equal but have "
                "different labels, so there is no hard margin; pass a finite C"
            )


def _why_no_separator(kernel: Kernel) -> str:
    if isinstance(kernel, Linear):
        return "the classes are not separable by a hyperplane; pass a finite C, or another kernel"
    if isinstance(kernel, Gaussian | Laplace):
        return (
            "this kernel makes any distinct points separable, but here the hard margin is too "
            "narrow to compute; pass a finite C, or a larger gamma"
        )
    return (
        "no hard margin was found: either the classes are not separable with this kernel, or the "
        "margin is too narrow to compute; pass a finite C, or standardize the columns of X"
    )


def _require_moderate(r2: float, C: float) -> None:
    if not 1e-250 < r2 < 1e250 or (not math.isinf(C) and C * r2 < 1e-100):
        size = "large" if r2 > 1e250 else "small"
        raise ValueError(f"the feature vectors of X are too {size} for C={C:g}; rescale X")


def _solve_linear(X: Array, y: Array, C: float, tol: float) -> Candidate:
    found = _solve_centred(X, y, C, tol)
    if math.isinf(C) and math.isinf(found.primal):
        # A huge column can drown the ones that separate, and units do not affect separability.
        units = np.ldexp(1.0, np.frexp(np.abs(X).max(axis=0))[1])  # powers of 2 divide exactly
        other = _solve_centred(X / units, y, C, tol)
        if math.isfinite(other.primal):
            w = other.weights / units
            norm2 = float(w @ w)
            return Candidate(np.zeros(len(y)), w, norm2, other.bias, primal=norm2 / 2, dual=0.0)
    return found


def _solve_centred(X: Array, y: Array, C: float, tol: float) -> Candidate:
    n, d = X.shape
    require_memory("the solver's copies of X", 5, n, d)
    centre = np.full(n, 1 / n) @ X  # moving the origin changes only b
    F = X - centre
    _require_moderate(float(np.einsum("ij,ij->i", F, F).max()) if F.any() else 1.0, C)
    if d <= n:
        found = solve_on_features(F, y, C, tol)
        w = found.weights
    else:  # w lies in the span of the examples, so n coordinates are enough
        # This is Fᵀ = QR. LAPACK keeps Q in two compact pieces, which is twice as fast.
        packed, T, _ = dgeqrt(min(n, 32), F.T, overwrite_a=True)
        found = solve_on_features(np.triu(packed[:n]).T, y, C, tol)
        w = dgemqrt(packed, T, np.pad(found.weights, (0, d - n))[:, None])[0][:, 0]
    return replace(found, weights=w, bias=found.bias - float(w @ centre))


def _solve_with_kernel(X: Array, y: Array, C: float, kernel: Kernel, tol: float) -> Candidate:
    n, diagonal = len(X), kernel.diagonal(X)
    r2 = float(np.abs(diagonal).max()) or 1.0
    _require_moderate(r2, C)
    patience, last_gap = 3 * n + 2000, math.inf
    for found, steps in smo_rounds(X, y, C, kernel, r2, tol):
        if found.relative_gap <= tol or steps > _MAX_SMO_STEPS:
            break
        crawling, last_gap = found.relative_gap > last_gap / 5, found.relative_gap
        if steps > patience and crawling:
            # At this rank, the interior-point method costs about as much as SMO has so far.
            rank = min(int(150 * math.sqrt(steps / n)), n, _MAX_FEATURE_ENTRIES // n)
            if factor := _low_rank_factor(X, kernel, diagonal, rank):
                other = _solve_on_factor(X, y, C, kernel, tol, *factor)
                closer = found.relative_gap < min(other.relative_gap, 0.5)
                return found if closer or math.isinf(other.primal) else other
            patience *= 3
    return found


def _low_rank_factor(
    X: Array, kernel: Kernel, diagonal: Array, rank: int
) -> tuple[Array, list[int]] | None:
    """Pivoted Cholesky: F with FFᵀ = K up to round-off and its pivots, if ``rank`` columns do."""
    # K has at least the rank of a sample's Gram matrix, which costs much less to try.
    if (stride := len(X) // (2 * rank + 1)) > 2 and diagonal[::stride].any():
        sample = np.ascontiguousarray(X[::stride])
        if not _low_rank_factor(sample, kernel, diagonal[::stride], rank):
            return None
    rows, Ft = kernel.against(X), np.empty((rank, len(X)))
    scale = np.where(diagonal > 0, diagonal, np.inf)
    unexplained, pivots = diagonal / scale, []
    for k in range(rank):
        i = int(unexplained.argmax())
        row = rows(X[i : i + 1])[0] - Ft[:k, i] @ Ft[:k]
        if row[i] <= 0:
            break
        Ft[k] = row / math.sqrt(row[i])
        unexplained -= Ft[k] ** 2 / scale
        pivots.append(i)
        if unexplained.max() <= max(2e-14, -2 * unexplained.min()):  # the rest is noise
            break
    if len(pivots) == rank < len(X) or not pivots:
        return None
    return Ft[: len(pivots)].T, pivots


def _solve_on_factor(
    X: Array, y: Array, C: float, kernel: Kernel, tol: float, F: Array, pivots: list[int]
) -> Candidate:
    """Solve on the features F, then write w in terms of the pivots and judge it by the kernel."""
    found = solve_on_features(F - F.mean(axis=0), y, C, tol / 10, resolution=1e-9)
    if math.isinf(found.primal):
        return found
    weights, beta = np.zeros(len(X)), y * found.alpha
    weights[pivots] = solve_triangular(F[pivots], found.weights, lower=True, trans="T")
    f = kernel_product(kernel, X, X[pivots], weights[pivots])
    used = np.flatnonzero(beta)
    dual_norm2 = beta[used] @ kernel_product(kernel, X[used], X[used], beta[used])
    dual = float(found.alpha.sum() - abs(dual_norm2) / 2)
    norm2 = float(weights @ f)
    return certify(y, C, alpha=found.alpha, dual=dual, weights=weights, f=f, norm2=norm2)
