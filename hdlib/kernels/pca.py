"""Principal components in a kernel's feature space."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hdlib._kernel_calls import KernelLike
from hdlib._validation import Array, as_integer, as_matrix
from hdlib.kernels._base import Kernel, as_kernel, gram_matrix, kernel_product
from hdlib.kernels._eigen import top_centred_eigenpairs
from hdlib.kernels.functions import Linear

_LINEAR = Linear()


@dataclass(frozen=True, eq=False)
class KernelPCA:
    """The scores of the training points, one row each, and the top eigenvalues λⱼ of JKJ.

    Column j of ``coordinates`` has mean 0 and variance λⱼ/n.

    >>> kernel_pca([[1], [2], [6]], 1).transform([[10]]).round(12)
    array([[7.]])
    """

    coordinates: Array
    eigenvalues: Array
    kernel: Kernel
    _origin: Array
    _points: Array
    _coefficients: Array
    _mean_score: Array

    def transform(self, X: ArrayLike) -> Array:
        """Return the scores ⟨φ(x) − mean φ, vⱼ⟩ of new points, with the training points' mean."""
        X = as_matrix(X, "X", columns=self._points.shape[1]) - self._origin
        return kernel_product(self.kernel, X, self._points, self._coefficients) - self._mean_score


def kernel_pca(X: ArrayLike, k: int, *, kernel: KernelLike = _LINEAR) -> KernelPCA:
    """Return the scores √λⱼ·aⱼ, for the top ``k`` eigenpairs (λⱼ, aⱼ) of JKJ, J = I − 11ᵀ/n.

    If the features span fewer than ``k`` dimensions, the remaining scores are 0. The largest
    score in each column is positive.

    >>> kernel_pca([[1], [2], [3]], 1, kernel=Linear()).eigenvalues.round(12)
    array([2.])
    """
    X, kernel = as_matrix(X, "X"), as_kernel(kernel)
    k = as_integer(k, "k", at_most=len(X))
    # For the linear kernel, centring X leaves JKJ as it is and saves its digits.
    origin = X.mean(axis=0) if kernel == _LINEAR else np.zeros(X.shape[1])
    X = X - origin
    K = gram_matrix(kernel, X)
    lam, a = top_centred_eigenpairs(K, k)
    lam = _clip_round_off(lam, K)
    coefficients = (a - a.mean(axis=0)) / np.sqrt(np.where(lam > 0, lam, np.inf))
    mean_score = np.full(len(X), 1 / len(X)) @ K @ coefficients
    return KernelPCA(a * np.sqrt(lam), lam, kernel, origin, X, coefficients, mean_score)


def _clip_round_off(lam: Array, K: Array) -> Array:
    noise = 8 * len(K) * np.finfo(float).eps * max(K.diagonal().max(), np.finfo(float).tiny)
    if lam[0] < 1e5 * noise:
        raise ValueError(
            "the rows of X coincide in feature space, or differ by little more than round-off; "
            "centre and rescale X, or choose a narrower kernel"
        )
    return np.where(lam > noise, lam, 0.0)
