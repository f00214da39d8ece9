"""Mehrotra's interior-point method for the linear program of a dense game.

The unknowns are the strategies x = (p, q), bounds u ≤ w on the value, and the slacks z = (r, s),
where r = Aq − u and s = w − Aᵀp. Since w − u = x·z, an equilibrium is a solution with x, z ≥ 0
and every product x_k·z_k zero. Newton's method shrinks the products together, keeping x, z > 0.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dgetrf, dgetrs

from hdlib._validation import Array

_TOLERANCE = 1e-10
_MAX_STEPS = 200
_ENDGAME = 1e-7
_SMALLEST_PRODUCT = 1e-140  # any smaller, and the ratios x/z could overflow

_Direction = tuple[Array, Array, float, float]


def equilibrium(A: Array) -> tuple[Array, Array, bool]:
    """Return ``(p, q, verified)`` for a game with entries in [−1, 1]."""
    n, m = A.shape
    size, bordered = np.abs(A), np.vstack([A, -np.ones(m)])
    p, q = np.full(n, 1 / n), np.full(m, 1 / m)
    u, w = (A @ q).min() - 0.1, (p @ A).max() + 0.1
    x, z = np.concatenate([p, q]), np.concatenate([A @ q - u, w - p @ A])
    best, best_gap = (p, q), np.inf
    for _ in range(_MAX_STEPS):
        newton = _linearize(bordered, x, z, u, w)
        dx, dz, du, dw = newton(-x * z)
        predicted = (x + _reach(x, dx) * dx) @ (z + _reach(z, dz) * dz)
        mu = (predicted / (x @ z)) ** 2 * predicted / (n + m)
        dx, dz, du, dw = newton(mu - x * z - dx * dz)
        step = 0.995 * min(_reach(x, dx), _reach(z, dz))
        x, z, u, w = x + step * dx, z + step * dz, u + step * du, w + step * dw
        if not (x * z).min() > _SMALLEST_PRODUCT:
            break
        if x @ z > 1e-8:
            continue
        # A strategy is on its way out if its probability falls faster than its slack.
        for y in (x * (dx / x > dz / z), x):
            if y[:n].any() and y[n:].any():
                p, q = y[:n] / y[:n].sum(), y[n:] / y[n:].sum()
                pA, Aq = p @ A, A @ q
                if (pA - _TOLERANCE * (p @ size)).max() <= (Aq + _TOLERANCE * (size @ q)).min():
                    return p, q, True
                if pA.max() - Aq.min() < best_gap:
                    best, best_gap = (p, q), pA.max() - Aq.min()
    return *best, False


def _linearize(
    bordered: Array, x: Array, z: Array, u: float, w: float
) -> Callable[[Array], _Direction]:
    """Return the map from a wanted change in the products x·z to Newton's direction."""
    A, n = bordered[:-1], len(bordered) - 1
    p, q, r, s = x[:n], x[n:], z[:n], z[n:]
    r_error, s_error = A @ q - u - r, w - p @ A - s
    # Eliminating dq leaves n + 2 equations for (dp, dw) and du, but squares their condition
    # number. So near the end, the columns in play keep their own equations.
    d = q / s
    kept = np.argsort(-d)[: 2 * n] if x @ z < _ENDGAME else np.arange(0)
    d[kept] = 0
    B = bordered * np.sqrt(d)
    K = np.zeros((n + len(kept) + 2,) * 2)
    # NumPy and SciPy each have their own BLAS threads, which fight if the large calls alternate.
    half = dsyrk(1.0, B.T, trans=True)  # one triangle of BBᵀ
    half.flat[:: n + 2] /= 2
    np.add(half, half.T, out=K[: n + 1, : n + 1])
    K[: n + 1, n + 1 : -1] = bordered[:, kept]
    K[n + 1 : -1, : n + 1] = bordered[:, kept].T
    K[-1, :n] = K[:n, -1] = -1
    diagonal = K.diagonal() + np.concatenate([r / p, [0], -s[kept] / q[kept], [0]])
    np.fill_diagonal(K, diagonal * (1 + 1e-15))  # the excess keeps K regular when rows repeat
    scale = np.concatenate([p, [1], q[kept], [1]])
    K *= scale  # weighing each equation by its probability makes pivoting blind to units
    lu, pivots, _ = dgetrf(K.T, overwrite_a=True)

    def newton(change: Array) -> _Direction:
        h = change[n:] / q - s_error
        top = np.concatenate([change[:n] / p - r_error, [q.sum() - 1]]) - bordered @ (d * h)
        y = dgetrs(lu, pivots, scale * np.concatenate([top, -h[kept], [p.sum() - 1]]))[0]
        dq = d * (h + y[: n + 1] @ bordered)
        dq[kept] = y[n + 1 : -1]
        dx = np.concatenate([y[:n], dq])
        return dx, (change - z * dx) / x, y[-1], y[n]

    return newton


def _reach(x: Array, dx: Array) -> float:
    """The longest step, up to 1, that keeps x + step·dx non-negative."""
    return 1 / max(1.0, float((-dx / x).max()))
