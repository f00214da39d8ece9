"""Decision stumps: classifiers that compare one feature with a threshold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hdlib._validation import (
    Array,
    as_integer,
    as_labels,
    as_matrix,
    as_real,
    as_vector,
    require_memory,
)
from hdlib.online._weights import TIE

# Weights are summed as whole multiples of 1/_UNIT: integer sums are exact, and faster.
_UNIT = 2**60


@dataclass(frozen=True)
class Stump:
    """h(x) = ``sign`` if x[feature] > threshold, and ``-sign`` otherwise.

    >>> Stump(feature=1, threshold=0.5, sign=1)([[9, 0], [9, 1]])
    array([-1.,  1.])
    """

    feature: int
    threshold: float
    sign: int

    def __post_init__(self) -> None:
        as_integer(self.feature, "feature", at_least=0)
        as_real(self.threshold, "threshold", "[-inf, inf]")
        if self.sign not in (-1, 1):
            raise ValueError(f"sign must be −1 or +1, but is {self.sign!r}")

    def __call__(self, X: ArrayLike) -> Array:
        if not isinstance(X, np.ndarray):  # of an array, only one column need be read
            X = as_matrix(X, "X")
        if X.ndim != 2 or X.shape[1] <= self.feature:
            raise ValueError(f"X must have a column {self.feature}, but has shape {X.shape}")
        return self.sign * (2.0 * (as_vector(X[:, self.feature], "X") > self.threshold) - 1)


class StumpSearch:
    """Sort each feature once, then find the stump of least error under any weights in O(nd).

    The two constant classifiers count as stumps, with an infinite threshold. Of equally good
    stumps, the first feature and then the lowest threshold wins.

    >>> search = StumpSearch([[1], [2], [3], [4]], [0, 1, 0, 1])
    >>> search.best([1, 1, 5, 1])
    Stump(feature=0, threshold=3.5, sign=1)
    """

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        X = as_matrix(X, "X")
        require_memory("the sorted features", 4, *X.shape)
        self._y, _ = as_labels(y, len(X))
        self._features = X.T.copy()
        self._order = self._features.argsort(axis=1)
        self._features.sort(axis=1)
        # No threshold falls between two equal values.
        self._can_cut = np.ones(self._features.shape, dtype=bool)
        self._can_cut[:, :-1] = self._features[:, :-1] < self._features[:, 1:]

    def best(self, w: ArrayLike) -> Stump:
        """Return the stump of least error when example j has weight ``w[j]``."""
        w = as_vector(w, "w", length=len(self._y))
        if w.min() < 0 or w.max() == 0:
            raise ValueError("w must hold non-negative weights that are not all zero")
        w = w / w.max()
        wy = (w * self._y * (_UNIT / w.sum())).astype(np.int64)
        # For each cut, signed is 1/2 − error for the stump that says +1 below it.
        signed = wy.take(self._order)
        signed[:, 0] -= wy.sum() // 2
        np.cumsum(signed, axis=1, out=signed)
        if not self._can_cut.all():
            signed *= self._can_cut
        feature = _first_best(np.maximum(signed.max(axis=1), -signed.min(axis=1)))
        k = _first_best(np.where(self._can_cut[feature], np.abs(signed[feature]), -_UNIT))
        values, sign = self._features[feature], -1 if signed[feature, k] > 0 else 1
        if k == len(values) - 1:
            return Stump(0, np.inf, sign)
        middle = values[k] / 2 + values[k + 1] / 2  # between adjacent floats, this may round up
        return Stump(feature, float(middle if middle < values[k + 1] else values[k]), sign)


def _first_best(edges: np.ndarray) -> int:
    return int(np.argmax(edges >= edges.max() - int(TIE * _UNIT)))
