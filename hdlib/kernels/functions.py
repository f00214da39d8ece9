"""The standard kernels. ``kernel(X, Z)`` is the matrix of k(x, z), one row for each row of X."""

import math
from dataclasses import dataclass

import numpy as np

from hdlib._kernel_calls import Rows
from hdlib._numerics import row_blocks
from hdlib._validation import Array, as_integer, as_real
from hdlib.geometry.distances import squared_distances
from hdlib.kernels._base import Kernel

# An exponent assembled from terms up to this size keeps twelve digits after the decimal point.
_SAFE_EXPONENT = 2e3
_TILE, _LONG_ROW = 176, 300


@dataclass(frozen=True)
class Linear(Kernel):
    """The kernel k(x, z) = x·z, whose feature map is the identity.

    >>> Linear()([[1, 0], [1, 2]])
    array([[1., 1.],
           [1., 5.]])
    """

    def against(self, Z: Array) -> Rows:
        self._diagonal(Z)

        def rows(X: Array) -> Array:
            self._diagonal(X)  # by Cauchy–Schwarz, no entry overflows unless a diagonal does
            return X @ Z.T

        return rows

    def _diagonal(self, X: Array) -> Array:
        with np.errstate(over="ignore"):
            return _finite(np.vecdot(X, X))


@dataclass(frozen=True)
class Polynomial(Kernel):
    """The kernel k(x, z) = (1 + x·z)^degree, whose features are the monomials up to that degree.

    >>> Polynomial(2)([[1, 2]], [[3, 0], [0, 0]])
    array([[16.,  1.]])
    """

    degree: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", as_integer(self.degree, "degree"))

    def against(self, Z: Array) -> Rows:
        self._diagonal(Z)

        def rows(X: Array) -> Array:
            self._diagonal(X)
            base = X @ Z.T
            base += 1
            # Repeated squaring is many times faster than a general power.
            K = base.copy()
            for bit in f"{self.degree:b}"[1:]:
                K *= K
                if bit == "1":
                    K *= base
            return K

        return rows

    def _diagonal(self, X: Array) -> Array:
        with np.errstate(over="ignore"):
            return _finite((1 + np.vecdot(X, X)) ** self.degree)


@dataclass(frozen=True)
class Gaussian(Kernel):
    """The kernel k(x, z) = exp(−γ|x − z|²), a bump of width about 1/√γ.

    >>> Gaussian(gamma=0.5)([[0], [1]]).round(4)
    array([[1.    , 0.6065],
           [0.6065, 1.    ]])
    """

    gamma: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", as_real(self.gamma, "gamma", "(0, inf)"))

    def against(self, Z: Array) -> Rows:
        centre = Z.mean(axis=0)
        lifted_Z = self._lift(Z, centre)
        right = None if lifted_Z is None else _partner(lifted_Z)

        def rows(X: Array) -> Array:
            left = self._lift(X, centre)
            if left is None or right is None:
                return _exp(_negative_squares(X, Z, math.sqrt(self.gamma)))
            return _exp(left @ right)

        return rows

    def _gram(self, X: Array) -> Array:
        left = self._lift(X, X.mean(axis=0))
        if left is None:
            return _exp(_negative_squares(X, X, math.sqrt(self.gamma)))
        if X.shape[1] > _LONG_ROW:  # the product is nearly all the work, and BLAS halves it
            u, minus_half_lengths = left[:, :-2], left[:, -2].copy()
            K = u @ u.T
            for rows in row_blocks(len(K), len(K)):
                K[rows] += minus_half_lengths[rows, None] + minus_half_lengths
                _exp(K[rows])
            np.fill_diagonal(K, 1)
            return K
        right = _partner(left)
        K = np.empty((len(X), len(X)))
        tiles = [slice(start, start + _TILE) for start in range(0, len(X), _TILE)]
        for count, i in enumerate(tiles):
            for j in tiles[:count]:
                K[i, j] = tile = _exp(left[i] @ right[:, j])
                K[j, i] = tile.T
            tile = _exp(left[i] @ right[:, i])
            np.minimum(tile, tile.T, out=K[i, i])  # symmetric to the last bit
        np.fill_diagonal(K, 1)
        return K

    def _lift(self, X: Array, centre: Array) -> Array | None:
        """The rows (u, −|u|²/2, 1) with u = √(2γ)(x − centre), or None if they are too long."""
        lifted = np.ones((len(X), X.shape[1] + 2))
        u = lifted[:, :-2]
        with np.errstate(over="ignore"):
            np.subtract(X, centre, out=u)
            u *= math.sqrt(2) * math.sqrt(self.gamma)
            lifted[:, -2] = -0.5 * np.vecdot(u, u)
        return lifted if lifted[:, -2].min() >= -_SAFE_EXPONENT else None

    def _diagonal(self, X: Array) -> Array:
        return np.ones(len(X))


@dataclass(frozen=True)
class Laplace(Kernel):
    """The kernel k(x, z) = exp(−γ|x − z|), with the Euclidean distance: a peak of width 1/γ.

    >>> Laplace(gamma=0.2)([[0, 0]], [[3, 4]]).round(4)
    array([[0.3679]])
    """

    gamma: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", as_real(self.gamma, "gamma", "(0, inf)"))

    def against(self, Z: Array) -> Rows:
        def rows(X: Array) -> Array:
            K = _negative_squares(X, Z, self.gamma)
            np.sqrt(np.negative(K, out=K), out=K)
            return _exp(np.negative(K, out=K))

        return rows

    def _diagonal(self, X: Array) -> Array:
        return np.ones(len(X))


def _partner(lifted: Array) -> Array:
    """The columns (v, 1, −|v|²/2), whose product with a row (u, −|u|²/2, 1) is −|u − v|²/2."""
    partner = lifted.copy()
    partner[:, -2:] = lifted[:, :-3:-1]
    return partner.T


def _negative_squares(X: Array, Z: Array, scale: float) -> Array:
    """The matrix of −(scale·|x − z|)², accurate even for close pairs far from the centre."""
    # A power of two rescales the data exactly, and keeps the squares in range.
    fraction, exponent = math.frexp(scale)
    D = squared_distances(np.ldexp(X, exponent), None if Z is X else np.ldexp(Z, exponent))
    D *= -(fraction**2)
    return D


def _exp(exponents: Array) -> Array:
    """Exponentiate in place. Round-off can make an exponent slightly positive."""
    if exponents.max() > 0:
        np.minimum(exponents, 0, out=exponents)
    return np.exp(exponents, out=exponents)


def _finite(diagonal: Array) -> Array:
    if not np.isfinite(diagonal).all():
        raise ValueError("X is too large in magnitude for this kernel: k(x, x) overflows")
    return diagonal
