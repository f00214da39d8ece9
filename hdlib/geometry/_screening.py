"""Find, in single precision, the few pairs of points whose distance may have changed the most.

Single precision is twice as fast, and its round-off has a proved bound. So every pair that could
be extreme is kept, and the caller measures those in double precision.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hdlib._validation import Array

_UNIT_ROUND_OFF = 2.0**-24
_TRUSTED = 100  # a value is used only if it is this many times its possible error
_MAX_COLUMNS = 10**5  # beyond this, no value would be


@dataclass(frozen=True)
class RoughPoints:
    """Centred points. Each |x − z|²/2 that ``tile`` returns is within ``error`` of the truth."""

    points: NDArray[np.float32]
    half_lengths: NDArray[np.float32]
    error: float

    def tile(self, rows: slice, columns: slice) -> NDArray[np.float32]:
        D = self.points[rows] @ self.points[columns].T
        np.subtract(self.half_lengths[rows, None], D, out=D)
        D += self.half_lengths[columns]
        return D


def roughen(X: Array) -> RoughPoints | None:
    """Return None if single precision cannot hold these points."""
    n, d = X.shape
    if d > _MAX_COLUMNS:
        return None
    with np.errstate(over="ignore"):
        points = np.subtract(X, np.full(n, 1 / n) @ X, out=np.empty((n, d), np.float32))
        lengths = np.vecdot(points, points)
    r2 = float(lengths.max())
    # In units of round-off times r²: d for x·z, d for the half lengths, 4 for rounding the points
    # and 4 for the two sums. The rest covers terms of second order, and taking ratios.
    error = (2.1 * d + 20) * _UNIT_ROUND_OFF * r2
    return RoughPoints(points, lengths / 2, error) if 1e-12 < r2 < 1e12 else None


def suspects(X: RoughPoints, Y: RoughPoints, rows: slice, columns: slice) -> NDArray[np.intp]:
    """The places in the flattened tile at which |y − y′|/|x − x′| could be least or greatest."""
    before, after = X.tile(rows, columns), Y.tile(rows, columns)
    if rows == columns:
        for D in (before, after):
            np.fill_diagonal(D, np.nan)  # NaN fails every comparison, and fmin and fmax skip it
    close = np.flatnonzero((before < _TRUSTED * X.error) | (after < _TRUSTED * Y.error))
    before.ravel()[close] = after.ravel()[close] = np.nan
    # Each remaining value is within a factor 1 ± δ of the truth.
    delta = max(X.error / _least(before), Y.error / _least(after))
    slack = ((1 + delta) / (1 - delta)) ** 2
    ratio = np.divide(after, before, out=after)
    least, greatest = _least(ratio), float(np.fmax.reduce(ratio, axis=None))
    return np.append(close, np.flatnonzero((ratio <= least * slack) | (ratio >= greatest / slack)))


def _least(D: NDArray[np.float32]) -> float:
    return float(np.fmin.reduce(D, axis=None))
