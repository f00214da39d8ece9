"""Can a halfspace or a ball cut a given subset out of a set of points?

Either answer is verified: "yes" by the halfspace or ball itself, "no" by a point that lies in
the convex hulls of both the subset and the rest. Points that are collinear or on a common sphere
up to the round-off in their coordinates count as being exactly so. A question that double precision
cannot settle, such as one about a tiny cluster in widely spread data, raises ``ValueError``.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linprog

from hdlib._validation import Array, as_matrix, as_vector, require_memory

_ROUND_OFF = 4 * np.finfo(float).eps
# How far apart, relative to the data's extent, the solver may leave two hulls that meet.
_HULLS_MEET = 1e-13
_TOO_CLOSE = (
    "X is too close to a degenerate position, or its distances differ too much in scale, "
    "to decide in double precision"
)


@dataclass(frozen=True)
class Halfspace:
    """The set of x with w·x ≥ t. With w = 0 it is empty or the whole space.

    >>> Halfspace(np.array([1.0, 0.0]), 2.0).contains([[1, 5], [3, 5]])
    array([False,  True])
    """

    w: Array
    t: float

    def contains(self, X: ArrayLike) -> NDArray[np.bool_]:
        """Return which rows of ``X`` lie in the halfspace."""
        return as_matrix(X, "X", columns=len(self.w)) @ self.w >= self.t


@dataclass(frozen=True)
class Ball:
    """The set of x within ``radius`` of ``center``.

    >>> Ball(np.zeros(2), 5.0).contains([[3, 3], [4, 4]])
    array([ True, False])
    """

    center: Array
    radius: float

    def contains(self, X: ArrayLike) -> NDArray[np.bool_]:
        """Return which rows of ``X`` lie in the ball."""
        X = as_matrix(X, "X", columns=len(self.center))
        return np.asarray(np.hypot.reduce(X - self.center, axis=1, initial=0) <= self.radius)


@dataclass(frozen=True)
class RadonPartition:
    """Two parts of a set of points, and a ``point`` in the convex hulls of both.

    ``first`` marks one part. The ``weights`` are non-negative, sum to 1 over each part, and give
    ``point`` as an average of either part.

    >>> radon_partition([[0], [4], [1]]).weights.round(2)
    array([0.75, 0.25, 1.  ])
    """

    first: NDArray[np.bool_]
    weights: Array
    point: Array


def find_halfspace(X: ArrayLike, inside: ArrayLike) -> Halfspace | None:
    """Return a halfspace that contains just the rows of ``X`` marked ``inside``, or ``None``.

    >>> square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    >>> find_halfspace(square, [True, True, False, False]).contains(square)
    array([ True,  True, False, False])
    >>> find_halfspace(square, [True, False, True, False]) is None
    True
    """
    X = as_matrix(X, "X")
    inside = _as_subset(inside, len(X))
    Z, middle, scale = _standardize(X)
    solution = _separate(
        Z, inside, _noise(X, scale), lambda rows: find_halfspace(X[rows], inside[rows])
    )
    if solution is None:
        return None
    w, t, _ = solution
    halfspace = Halfspace(w / scale, float(t + w / scale @ middle))
    _verify(halfspace, X, inside)
    return halfspace


def find_ball(X: ArrayLike, inside: ArrayLike) -> Ball | None:
    """Return a ball that contains just the rows of ``X`` marked ``inside``, or ``None``.

    A ball is a set w·x − a·x·x ≥ t with a > 0, so this is a linear program too. Balls on the line
    are intervals.

    >>> find_ball([[0], [1], [2]], [False, True, False]).center
    array([1.])
    >>> find_ball([[0], [1], [2]], [True, False, True]) is None
    True
    """
    X = as_matrix(X, "X")
    inside = _as_subset(inside, len(X))
    d = X.shape[1]
    Z, middle, scale = _standardize(X, isotropic=True)
    if not inside.any():
        return Ball(middle + 3 * scale, float(scale[0]))
    noise = _noise(X, scale)
    solution = _separate(
        np.column_stack([Z, -np.vecdot(Z, Z) / d]),
        inside,
        np.append(noise, 2 * noise.mean()),
        lambda rows: find_ball(X[rows], inside[rows]),
        last_positive=True,
    )
    if solution is None:
        return None
    w, t, margin = solution
    a = max(w[-1], margin / 2) / d  # a = 0 is a halfspace, which the margin lets us bend
    center = w[:-1] / (2 * a)
    ball = Ball(middle + scale * center, float(scale[0] * np.sqrt(center @ center - t / a)))
    _verify(ball, X, inside)
    return ball


def radon_partition(X: ArrayLike) -> RadonPartition:
    """Split d + 2 or more points of Rᵈ into two parts whose convex hulls meet.

    The parts are the signs of a non-zero c with Σ cᵢxᵢ = 0 and Σ cᵢ = 0. Only the first d + 2
    points get weight.

    >>> radon = radon_partition([[0, 0], [2, 0], [2, 2], [0, 2]])
    >>> radon.first, radon.point.round(12)
    (array([ True, False,  True, False]), array([1., 1.]))
    """
    X = as_matrix(X, "X")
    n, d = X.shape
    if n < d + 2:
        raise ValueError(f"X must have at least d + 2 = {d + 2} rows, but has {n}")
    Z, _, _ = _standardize(X[: d + 2])
    equations = np.vstack([Z.T, np.ones(d + 2)])
    c = np.zeros(n)
    c[: d + 2] = np.linalg.svd(equations).Vh[-1]  # d + 1 equations leave this direction free
    c[np.abs(c) < _ROUND_OFF] = 0
    c *= np.sign(c[c != 0][0])  # c and −c are both solutions: fix one
    first = c > 0
    weights = np.abs(c) / c[first].sum()
    return RadonPartition(first, weights, weights[first] @ X[first])


def _separate(
    Z: Array,
    inside: NDArray[np.bool_],
    noise: Array,
    find_among: Callable[[NDArray[np.bool_]], object],
    *,
    last_positive: bool = False,
) -> tuple[Array, float, float] | None:
    """Return (w, t, margin) with ±(w·z − t) ≥ margin > 0 on the two parts, or ``None``.

    The entries of Z lie in [−1, 1], and column j is known only to within ``noise[j]``.
    ``find_among(rows)`` answers the same question for some of the rows.
    """
    n, d = Z.shape
    y = np.where(inside, 1.0, -1.0)
    if inside.all() or not inside.any():
        return np.zeros(d), -y[0], 1.0
    # With w = u − v for u, v in [0, 1], maximize the margin less what noise could take from it.
    require_memory("the linear program", n, 2 * d + 2, itemsize=64)
    signed = y[:, None] * Z
    result = linprog(
        np.concatenate([noise, noise, [0, -1]]),
        A_ub=np.column_stack([-signed, signed, y, np.ones(n)]),
        b_ub=np.zeros(n),
        bounds=[(0, 1)] * (2 * d - 1) + [(0, 0 if last_positive else 1)] + [(None, None)] * 2,
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    )
    if not result.success:
        raise ValueError(f"{_TOO_CLOSE}: {result.message}")
    w, t = result.x[:d] - result.x[d : 2 * d], result.x[-2]
    margin = np.min(y * (Z @ w - t))
    if margin > (noise + _ROUND_OFF) @ np.abs(w):
        return w, t, margin
    # The dual solution puts weight 1/2 on each part, so this is half the gap between two averages.
    gap = -result.ineqlin.marginals @ signed
    if last_positive:
        gap[-1] = max(gap[-1], 0)
    if np.any(np.abs(gap) > noise + _HULLS_MEET):
        raise ValueError(_TOO_CLOSE)
    # Any two parts of a small enough cluster seem to meet, so ask again at the cluster's scale.
    witnesses = -result.ineqlin.marginals > 1e-9
    clustered = np.ptp(Z[witnesses], axis=0).max() < 0.01 * np.ptp(Z, axis=0).max()
    if clustered and find_among(witnesses) is not None:
        raise ValueError(_TOO_CLOSE)
    return None


def _noise(X: Array, scale: Array) -> Array:
    """The round-off in each column, in units of ``scale``. A constant column has none."""
    varies = X.min(axis=0) < X.max(axis=0)
    return _ROUND_OFF * np.abs(X).max(axis=0) * varies / scale


def _standardize(X: Array, *, isotropic: bool = False) -> tuple[Array, Array, Array]:
    """Return (Z, middle, scale) with X = middle + scale·Z and the entries of Z in [−1, 1]."""
    low, high = X.min(axis=0) / 2, X.max(axis=0) / 2
    middle, scale = high + low, high - low
    if isotropic:
        scale[:] = scale.max()
    scale = np.where(scale > 0, scale, np.maximum(np.abs(middle).max(), 1))
    return (X - middle) / scale, middle, scale


def _as_subset(inside: ArrayLike, n: int) -> NDArray[np.bool_]:
    marks = as_vector(inside, "inside", length=n)
    if not (np.isin(marks, (0, 1)).all() or np.isin(marks, (-1, 1)).all()):
        raise ValueError("inside must mark each row as True or False, 1 or 0, or +1 or −1")
    return marks > 0


def _verify(shape: Halfspace | Ball, X: Array, inside: NDArray[np.bool_]) -> None:
    if not np.array_equal(shape.contains(X), inside):
        raise ValueError(_TOO_CLOSE)
