"""Distances in single precision, for finding the few pairs that deserve an exact measurement.

Single precision is twice as fast, and its round-off has a proved bound, so a caller can keep every
pair that might matter.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hdlib._validation import Array

_UNIT_ROUND_OFF = 2.0**-24
_MAX_COLUMNS = 10**5  # beyond this, the bound on the error is too wide to be of use


@dataclass(frozen=True)
class RoughPoints:
    """Points near the origin. Each |x − z|²/2 in a ``tile`` is within ``error`` of the truth."""

    points: NDArray[np.float32]
    half_lengths: NDArray[np.float32]
    error: float

    def tile(self, rows: slice | NDArray[np.intp], columns: slice) -> NDArray[np.float32]:
        D = self.points[rows] @ self.points[columns].T
        np.subtract(self.half_lengths[rows, None], D, out=D)
        D += self.half_lengths[columns]
        return D


def roughen(X: Array) -> RoughPoints | None:
    """Return None if single precision cannot hold these points."""
    n, d = X.shape
    if d > _MAX_COLUMNS:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        points = X.astype(np.float32, order="C")
        lengths, mean = np.vecdot(points, points), np.full(n, 1 / n, np.float32) @ points
        if not 2 * mean @ mean < lengths.max():  # far from the origin, distances lose their digits
            np.subtract(X, X.mean(axis=0), out=points)
            lengths = np.vecdot(points, points)
    r2 = float(lengths.max())
    # In units of round-off times r²: d for x·z, d for the half lengths, 4 for rounding the points
    # and 4 for the two sums. The rest covers terms of second order, and taking ratios.
    error = (2.1 * d + 20) * _UNIT_ROUND_OFF * r2
    return RoughPoints(points, lengths / 2, error) if 1e-12 < r2 < 1e12 else None
