"""Functions f = Σ αᵢ k(·, xᵢ) in a kernel's Hilbert space, and kernel ridge regression."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.linalg.lapack import dlange, dpocon, dpotrf

from hdlib._kernel_calls import KernelLike
from hdlib._validation import Array, as_matrix, as_real, as_vector
from hdlib.kernels._base import Kernel, as_kernel, gram_matrix, kernel_product
from hdlib.kernels.functions import Linear

_LARGEST_CONDITION = 1e13


@dataclass(frozen=True, eq=False)
class KernelExpansion:
    """The function f = Σ αᵢ k(·, xᵢ), where the xᵢ are the rows of ``centres``.

    >>> f = kernel_expansion([[1, 0], [0, 1]], [3, 4], kernel=Linear())
    >>> f.predict([[1, 1]]), f.norm()
    (array([7.]), 5.0)
    """

    centres: Array
    alpha: Array
    kernel: Kernel

    def predict(self, X: ArrayLike) -> Array:
        """Return f(x) for each row x of ``X``."""
        X = as_matrix(X, "X", columns=self.centres.shape[1])
        if isinstance(self.kernel, Linear):  # far from the origin, the sum of kernel values cancels
            return X @ (self.alpha @ self.centres)
        return kernel_product(self.kernel, X, self.centres, self.alpha)

    def inner(self, g: "KernelExpansion") -> float:
        """Return ⟨f, g⟩ = Σᵢⱼ αᵢ βⱼ k(xᵢ, zⱼ) = Σⱼ βⱼ f(zⱼ), for g = Σ βⱼ k(·, zⱼ)."""
        if g.kernel != self.kernel:
            raise ValueError("the functions have different kernels, so lie in different spaces")
        return float(g.alpha @ self.predict(g.centres))

    def norm(self) -> float:
        """Return ‖f‖ = √(αᵀKα)."""
        if isinstance(self.kernel, Linear):
            return float(linalg.norm(self.alpha @ self.centres))
        K = gram_matrix(self.kernel, self.centres)
        unit = float(np.abs(self.alpha).max()) or 1.0
        alpha = self.alpha / unit
        return unit * max(float(alpha @ K @ alpha), 0.0) ** 0.5


def kernel_expansion(X: ArrayLike, alpha: ArrayLike, *, kernel: KernelLike) -> KernelExpansion:
    """Return the function Σ αᵢ k(·, xᵢ), with one coefficient for each row xᵢ of ``X``.

    >>> f = kernel_expansion([[0.5]], [2], kernel=lambda X, Z: np.minimum(X, Z.T))
    >>> f.predict([[0.25], [1.0]])
    array([0.5, 1. ])
    """
    X = as_matrix(X, "X")
    alpha = as_vector(alpha, "alpha", length=len(X))
    return KernelExpansion(X.copy(), alpha.copy(), as_kernel(kernel))


def fit_kernel_ridge(
    X: ArrayLike, y: ArrayLike, *, lam: float, kernel: KernelLike
) -> KernelExpansion:
    """Minimize Σ (f(xᵢ) − yᵢ)² + λ‖f‖², by solving (K + λI)α = y.

    There is no intercept. With ``lam=0`` the result is the interpolant of least norm, for which K
    must be nonsingular. A system too close to singular for double precision is refused.

    >>> fit_kernel_ridge([[1, 1, 0], [0, 1, 1]], [1, 0], lam=1, kernel=Linear()).alpha
    array([ 0.375, -0.125])
    """
    X, kernel = as_matrix(X, "X"), as_kernel(kernel)
    y, lam = as_vector(y, "y", length=len(X)), as_real(lam, "lam", "[0, inf)")
    K = gram_matrix(kernel, X)
    K[np.diag_indices(len(K))] += lam
    alpha = _solve_definite(K, y)
    return KernelExpansion(X.copy(), alpha, kernel)


def _solve_definite(A: Array, y: Array) -> Array:
    size = dlange("1", A.T)
    factor, failed = dpotrf(A.T, overwrite_a=True)
    if failed or dpocon(factor, size)[0] < 1 / _LARGEST_CONDITION:
        raise ValueError(
            "K + lam·I is singular to working precision; raise lam, or centre and rescale X"
        )
    return linalg.cho_solve((factor, False), y, check_finite=False)
