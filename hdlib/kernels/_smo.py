"""Sequential minimal optimization for the SVM's dual, one working set at a time.

With β = yα the dual is: maximize y·β − ½βᵀKβ, subject to Σβ = 0 and low ≤ β ≤ high.
Its gradient is g = y − Kβ.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import daxpy

from hdlib._validation import Array
from hdlib.kernels._base import Kernel, gram_matrix, kernel_product
from hdlib.kernels._duality_gap import Candidate, cap_on_alpha, certify

_SMALLEST_SET, _LARGEST_SET = 768, 3072


def smo_steps(
    K: Array, g: Array, beta: Array, low: Array, high: Array, *, eps: float, limit: int
) -> int:
    """Improve β in place until no pair has g_i − g_j > eps, and count the steps."""
    rise = np.where(beta < high, g, -np.inf)  # g, where β has room to rise
    fall = np.where(beta > low, g, np.inf)  # g, where β has room to fall
    half = K.diagonal() * (0.5 + 1e-14) + 1e-150  # keeps equal points a hair apart
    closeness: dict[int, Array] = {}  # 1/|φ(x_i) − φ(x_j)| for every j
    for step in range(limit):
        i = int(rise.argmax())
        if i not in closeness:
            closeness[i] = np.sqrt(0.5 / np.maximum(half - K[i] + half[i], 1e-150))
        g_i = rise[i]
        j = int(((g_i - fall) * closeness[i]).argmax())  # a full step gains half this squared
        g_j = fall[j]
        if g_i - g_j <= eps and g_i - fall.min() <= eps:
            return step

        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        t = min((g_i - g_j) * closeness[i][j] ** 2, room_i, room_j)
        beta[i] = high[i] if t == room_i else beta[i] + t
        beta[j] = low[j] if t == room_j else beta[j] - t
        rise[i], fall[i] = -np.inf if t == room_i else g_i, g_i
        rise[j], fall[j] = g_j, np.inf if t == room_j else g_j
        change = K[j] - K[i]
        rise, fall = daxpy(change, rise, a=t), daxpy(change, fall, a=t)
    return limit


def smo_rounds(
    X: Array, y: Array, C: float, kernel: Kernel, r2: float, tol: float
) -> Iterator[tuple[Candidate, int]]:
    """After each working set, yield a candidate and the work so far, counted in steps.

    The candidate's weights multiply the kernel's columns. r2 is the largest k(x, x). The rounds
    end only if α proves that a hard margin, if there is one, is lost in the kernel's round-off.
    """
    n, cap = len(y), cap_on_alpha(C, r2)
    low, high = np.minimum(0, cap * y), np.maximum(0, cap * y)
    beta, f = np.zeros(n), np.zeros(n)
    chosen, work = np.arange(0), 0
    while True:
        g = y - f
        rise, fall = np.where(beta < high, g, -np.inf), np.where(beta > low, g, np.inf)
        if len(chosen) < n:
            chosen = _working_set(rise, fall)
            K = gram_matrix(kernel, X[chosen])
        new = beta[chosen]
        eps = max(0.03 * (rise.max() - fall.min()), 1e-15)
        work += smo_steps(K, g[chosen], new, low[chosen], high[chosen], eps=eps, limit=2 * len(K))
        moved = chosen[new != beta[chosen]]
        change = -beta[moved]
        beta[chosen] = new
        change += beta[moved]

        total = float(y @ beta)
        if len(chosen) == n:
            f = K @ beta
        else:
            if 1e-13 * r2 * total > tol:  # round-off could pile up in f, so start it afresh
                moved = np.flatnonzero(beta)
                f, change = np.zeros(n), beta[moved]
            if len(moved):
                f = f + kernel_product(kernel, X, X[moved], change)
            work += n * len(moved) // 2000
        work += 20 + n // 100

        norm2 = float(beta @ f)
        alpha, dual = np.abs(beta), total - norm2 / 2
        yield certify(y, C, alpha=alpha, dual=dual, weights=y * alpha, f=f, norm2=norm2), work
        # No margin exceeds |w|/Σα, whatever the feasible α.
        if math.isinf(C) and norm2 <= 1e-15 * r2 * total**2:
            return


def _working_set(rise: Array, fall: Array) -> NDArray[np.intp]:
    """The examples with 0 < α < C, and those on either side that are keenest to move."""
    free = np.isfinite(rise) & np.isfinite(fall)
    size = min(_SMALLEST_SET + 3 * int(free.sum()) // 2, _LARGEST_SET)
    if 3 * size >= 2 * len(free):
        return np.arange(len(free))
    chosen = free & (free.sum() < 0.8 * size)
    half = (size - int(chosen.sum())) // 2
    for reluctance in (-rise, fall):
        chosen[np.argpartition(np.where(chosen, np.inf, reluctance), half)[:half]] = True
    return np.flatnonzero(chosen)
