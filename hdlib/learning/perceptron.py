"""The perceptron: start at w = 0, and add y·x to w whenever y w·x ≤ 0."""

import functools
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg.blas import daxpy

from hdlib._kernel_calls import KernelLike, diagonal, expansion, gram, require_kernel
from hdlib._validation import Array, as_flag, as_integer, as_labels, as_matrix, as_signs

_CACHED_ENTRIES = 2**24
# Centring rounds the data, so a score of 0 may come out as this fraction of r² instead.
_TIE = 1e-11


@dataclass(frozen=True, eq=False)
class Perceptron:
    """The classifier sign(w·φ(x) + bias), where w = Σ a_i y_i φ(x_i) and a is ``counts``.

    ``mistakes`` is the number of updates, and ``converged`` says whether a whole pass made none.
    With a kernel, w lives in the feature space and the attribute ``w`` is ``None``. Without a
    kernel but with an intercept, φ(x) is x minus the mean example, and ``bias`` is adjusted so
    that the score is w·x + bias.

    >>> model = fit_perceptron([[1, 0], [0, -1]], ["yes", "no"], intercept=False)
    >>> model.w, model.counts, model.predict([[2, 3], [-2, 1]]).tolist()
    (array([1., 1.]), array([1., 1.]), ['yes', 'no'])
    """

    w: Array | None
    bias: float
    counts: Array = field(repr=False)
    mistakes: int
    converged: bool
    classes: NDArray[Any]
    _columns: int = field(repr=False)
    _score: Callable[[Array], Array] = field(repr=False)

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the score of each row, which is positive for the larger label."""
        return self._score(as_matrix(X, "X", columns=self._columns))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the label of each row. A score of 0 gets the smaller label."""
        return self.classes[(self.decision_function(X) > 0).astype(np.intp)]


def perceptron_updates(X: ArrayLike, y: ArrayLike) -> NDArray[np.intp]:
    """Present the rows once, in order, and return the positions t at which y_t w·x_t ≤ 0.

    This is the online algorithm of the mistake bounds. There is no intercept, and the labels are
    ±1 and may all be equal. The weights after m updates are ``y[t[:m]] @ X[t[:m]]``.

    >>> perceptron_updates([[1, 0], [2, 1], [0, 1]], [1, 1, 1])
    array([0, 2])
    """
    X = as_matrix(X, "X")
    y = as_signs(y, "y", length=len(X))
    _squared_radius(X)
    return _cycle(*_primal(y[:, None] * X), n=len(X), passes=1)[0]


def fit_perceptron(
    X: ArrayLike,
    y: ArrayLike,
    *,
    intercept: bool = True,
    kernel: KernelLike | None = None,
    passes: int | None = None,
) -> Perceptron:
    """Cycle through the examples, adding y·x to w whenever y w·x ≤ 0, until a pass is clean.

    An intercept is learnt by lifting x to (x − mean, r), where r is the largest |x − mean|, so the
    run does not depend on the origin or the unit of length. With a ``kernel``, any callable that
    returns the matrix of k(x, z), φ(x) is lifted to (φ(x), r) with r² the largest k(x, x).

    The run stops with a warning after ``passes`` passes or, by default, after the pass that
    brings the number of updates to 100,000 + 10n or the number of passes to 1,000 + 10⁸/n.

    >>> model = fit_perceptron([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> model.converged, model.predict([[1, 1], [1, 0]]).tolist()
    (True, [1, 0])
    """
    passes = None if passes is None else as_integer(passes, "passes")
    model = _fit(X, y, intercept, kernel, passes, average=False)
    if not model.converged:
        warnings.warn(
            f"the perceptron stopped after {model.mistakes:,} updates without a clean pass: the "
            "classes are not separable, or their margin needs more passes; "
            "fit_averaged_perceptron suits such data",
            RuntimeWarning,
            stacklevel=2,
        )
    return model


def fit_averaged_perceptron(
    X: ArrayLike,
    y: ArrayLike,
    *,
    intercept: bool = True,
    kernel: KernelLike | None = None,
    passes: int = 10,
) -> Perceptron:
    """Return the mean of the perceptron's weights after each of ``passes`` × n presentations.

    The mean settles down on noisy data, where the last weights never do, so there is no warning.
    Each update enters ``counts`` with the fraction of the run that it lived through. The rows
    should be in random order. The options are those of ``fit_perceptron``.

    >>> fit_averaged_perceptron([[1, 0], [0, -1]], [1, -1], intercept=False, passes=2).w
    array([1.  , 0.75])
    """
    return _fit(X, y, intercept, kernel, as_integer(passes, "passes"), average=True)


def _cycle(
    margins: Callable[[int, int], Array],
    update: Callable[[int], object],
    *,
    n: int,
    passes: int,
    budget: float = math.inf,
    tie: float = 0.0,
) -> tuple[NDArray[np.intp], bool]:
    """Return the times of the updates, and whether the last pass was clean.

    ``margins(i, j)`` gives y w·x for examples i to j − 1, and ``update(i)`` adds y_i x_i to w.
    """
    times: list[int] = []
    done, block = 0, 32
    while done < passes and len(times) < budget:
        before, i = len(times), 0
        while i < n:
            # w is constant between mistakes, so one product tests a whole block of examples.
            wrong = margins(i, i + block) <= tie
            if (first := wrong.tobytes().find(True)) >= 0:  # −1 if there is no mistake
                update(i + first)
                times.append(done * n + i + first)
                i, block = i + first + 1, block // 2 + first + 8
            else:  # look further ahead, but a mistake wastes the rest of its block
                i, block = i + block, min(2 * block, 4096)
        if len(times) == before:
            return np.array(times), True
        done += 1
    return np.array(times), False


def _primal(yX: Array) -> tuple[Callable[[int, int], Array], Callable[[int], object]]:
    """Store w itself, given the rows y_i x_i. The BLAS routine ``daxpy(v, w)`` adds v to w."""
    w = np.zeros(yX.shape[1])
    return lambda i, j: yX[i:j].dot(w), lambda i: daxpy(yX[i], w)


def _dual(
    X: Array, y: Array, kernel: KernelLike, lift: float
) -> tuple[Callable[[int, int], Array], Callable[[int], object]]:
    """Store only the margins y_j w·φ(x_j), which update i raises by y_i y_j k(x_i, x_j)."""
    margins = np.zeros(len(X))

    @functools.lru_cache(maxsize=_CACHED_ENTRIES // len(X))
    def change(i: int) -> Array:
        return y[i] * y * (gram(kernel, X[i : i + 1], X)[0] + lift)

    def update(i: int) -> None:
        np.add(margins, change(i), margins)

    return lambda i, j: margins[i:j], update


def _squared_radius(X: Array) -> float:
    r2 = float(np.einsum("ij,ij->i", X, X).max())
    if not 1e-280 < r2 < 1e280 and X.any():
        size = "small" if r2 < 1 else "large"
        raise ValueError(f"X is too {size} in magnitude for products of its rows; rescale it")
    return r2


def _signed_features(X: Array, y: Array, origin: Array, intercept: bool) -> tuple[Array, float]:
    """The rows y·(x − origin, r) and r²; or, with no intercept, the rows y·x and 0."""
    if not intercept:
        _squared_radius(X)
        return np.einsum("i,ij->ij", y, X, order="C"), 0.0
    lifted = np.zeros((len(X), X.shape[1] + 1))
    np.subtract(X, origin, out=lifted[:, :-1])
    r2 = _squared_radius(lifted)
    lifted[:, -1] = math.sqrt(r2)
    lifted *= y[:, None]
    return lifted, r2


def _linear_score(w: Array, origin: Array, bias: float, X: Array) -> Array:
    return (X - origin) @ w + bias


def _kernel_score(kernel: KernelLike, centres: Array, c: Array, bias: float, X: Array) -> Array:
    return expansion(lambda block: gram(kernel, block, centres), X, c) + bias


def _fit(
    X: ArrayLike,
    y: ArrayLike,
    intercept: bool,
    kernel: KernelLike | None,
    passes: int | None,
    *,
    average: bool,
) -> Perceptron:
    X = as_matrix(X, "X")
    n, d = X.shape
    y, classes = as_labels(y, n)
    intercept = as_flag(intercept, "intercept")

    # ``lift`` is the square of the extra coordinate.
    if kernel is None:
        origin = np.full(n, 1 / n) @ X if intercept else np.zeros(d)
        signed, lift = _signed_features(X, y, origin, intercept)
        store = _primal(signed)
    else:
        require_kernel(kernel)
        lift = float(diagonal(kernel, X).max()) * intercept
        store = _dual(X, y, kernel, lift)
    budget = math.inf if passes else 100_000 + 10 * n
    passes = passes or 1000 + 10**8 // n
    times, converged = _cycle(*store, n=n, passes=passes, budget=budget, tie=_TIE * lift)

    lifetimes = 1 - times / float(passes * n) if average else np.ones(len(times))
    counts = np.bincount(times % n, lifetimes, minlength=n).astype(np.float64)
    used = np.flatnonzero(counts)
    c = counts[used] * y[used]
    bias = lift * float(c.sum())
    if kernel is None:
        w = counts[used] @ signed[used, :d]
        score = functools.partial(_linear_score, w, origin, bias)
        bias -= float(w @ origin)
    else:
        w, score = None, functools.partial(_kernel_score, kernel, X[used], c, bias)
    return Perceptron(w, bias, counts, len(times), converged, classes, d, score)
