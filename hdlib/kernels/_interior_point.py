"""An interior-point method for the SVM on explicit features F, one row for each example.

It applies Newton's method to the KKT conditions, with the products α_i s_i and μ_i ξ_i held at a
common positive value that is lowered towards 0. Here s_i = y_i(w·F_i + b) − 1 + ξ_i and
μ_i = C − α_i. Unlike SMO, it hardly notices a large C or columns of very different sizes.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import qr, svd
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dpotrf, dpotrs, dtrtrs

from hdlib._validation import Array
from hdlib.kernels._duality_gap import Candidate, cap_on_alpha, certify

_MAX_STEPS = 120
_EPS = float(np.finfo(np.float64).eps)


def solve_on_features(
    F: Array, y: Array, C: float, tol: float, *, resolution: float = 1e-14
) -> Candidate:
    """Return the best candidate found, whose weights are w. The columns of F have mean 0.

    A hard margin below ``resolution`` times the longest row counts as no margin.
    """
    r2 = float(np.vecdot(F, F).max()) or 1.0
    r, cap = math.sqrt(r2), cap_on_alpha(C, r2)

    def candidate(alpha: Array, w: Array) -> Candidate:
        alpha = _balanced(np.clip(alpha, 0, cap), y)
        u = (y * alpha) @ F
        dual = float(alpha.sum() - u @ u / 2)
        if dual < 0:  # α = 0 proves more
            alpha, dual = np.zeros(len(y)), 0.0
        found = certify(y, C, alpha=alpha, dual=dual, weights=w, f=F @ w, norm2=float(w @ w))
        if math.isinf(C) and found.norm2 * r2 * resolution**2 > 1:  # separated by round-off alone
            return replace(found, primal=math.inf)
        return found

    def shortfall(found: Candidate) -> tuple[float, float]:
        """The gap or, where α proves nothing, the objective of the classifier."""
        gap = found.relative_gap
        return max(gap, tol), found.primal if gap >= 1 else 0

    # Of two candidates within the tolerance, the one whose α has exact zeros is preferred.
    best = candidate(np.zeros(len(y)), np.zeros(F.shape[1]))
    for w, alpha, zero, capped, progress in _central_path(F / r, y, cap * r2):
        w, alpha = w / r, alpha / r2
        if math.isinf(C):
            # No margin exceeds this. The path's α is not yet balanced, hence the second term.
            widest = (np.linalg.norm((y * alpha) @ F) + r * abs(y @ alpha)) / alpha.sum()
            if widest < resolution * r:
                break
        if progress < 1e-6:
            rounded = np.where(zero, 0, np.where(capped, cap, alpha))
            exact_alpha, exact_w = _snap(F, y, rounded, w, ~zero & ~capped)
            exact = candidate(exact_alpha, exact_w)
            if exact.relative_gap <= min(tol, 1e-10):
                return exact
            best = min(exact, candidate(exact_alpha, w), best, candidate(alpha, w), key=shortfall)
        elif math.isinf(C):  # no separator may be lost, even if round-off spoils the later steps
            best = min(best, candidate(alpha, w), key=shortfall)
    return min(best, candidate(alpha, w), key=shortfall)


def _central_path(
    F: Array, y: Array, C: float
) -> Iterator[tuple[Array, Array, NDArray[np.bool_], NDArray[np.bool_], float]]:
    """Yield w, α, which α seem headed for 0 and which for C, and (α·s + μ·ξ)/Σα."""
    n, d = F.shape
    A = np.empty((n, d + 1), order="F")  # the margins are A @ v, with v = (w, b)
    A[:, :d], A[:, d] = y[:, None] * F, y
    v = np.zeros(d + 1)
    start = C / 2 if C < 1e24 else 1e4  # mid-box, unless the cap stands in for infinity
    # The rows are α, μ and their partners s, ξ. All four stay positive.
    z = np.repeat([[start], [C - start], [2.0], [2 * start / (C - start)]], n, axis=1)
    for _ in range(_MAX_STEPS):
        dv, dz = _newton_step(A, v, z)
        length = min(1.0, 0.995 * _distance_to_boundary(z, dz))
        ratio = 1 + length * dz / z
        v, z = v + length * dv, z * ratio
        progress = float(np.vdot(z[:2], z[2:]) / z[0].sum())
        zero = ratio[0] < ratio[2]  # in each pair, the member that vanishes shrinks faster
        yield v[:d], z[0], zero, ~zero & (ratio[1] < ratio[3]) & (z[1] < z[0]), progress
        if not progress > 1e-15:
            return


def _newton_step(A: Array, v: Array, z: Array) -> tuple[Array, Array]:
    """Mehrotra's step: aim at products of 0, see how far that gets, and aim again."""
    alpha, mu, s, xi = z
    ridge = np.append(np.ones(len(v) - 1), 0)  # the bias is not penalized
    stationarity = alpha @ A - ridge * v
    feasibility = 1 + s - xi - A @ v
    weight = 1 / (s / alpha + xi / mu)
    root = np.sqrt(weight)
    solve = _solver(A * root[:, None], ridge)

    def towards(products: Array | float) -> tuple[Array, Array]:
        ds, dxi = products / z[:2] - z[2:]
        residual = feasibility + ds - dxi
        dv, scaled = solve(stationarity + (weight * residual) @ A)
        da = weight * residual - root * scaled
        return dv, np.array([da, -da, ds - s / alpha * da, dxi + xi / mu * da])

    _, dz = towards(0.0)
    trial = z + min(1.0, _distance_to_boundary(z, dz)) * dz
    now, then = np.vdot(z[:2], z[2:]), np.vdot(trial[:2], trial[2:])
    mean = now / (2 * len(s))
    dv, dz = towards(min(1.0, float(then / now)) ** 3 * mean - dz[:2] * dz[2:])
    if _distance_to_boundary(z, dz) < 1e-6:  # jammed against the boundary, so aim at the middle
        return towards(mean)
    return dv, dz


def _solver(B: Array, ridge: Array) -> Callable[[Array], tuple[Array, Array]]:
    """The function that takes c to x and Bx, where (BᵀB + diag(ridge)) x = c."""
    # NumPy's B.T @ B would wake a second set of BLAS threads, to fight with those of dpotrf.
    H = dsyrk(1.0, B, trans=True) + np.diag(ridge)  # the upper triangle is enough
    R, failed = dpotrf(H)
    if not failed and (R.diagonal() ** 2 > 1e-13 * H.diagonal()).all():
        return lambda c: (x := dpotrs(R, c)[0], B @ x)

    # Forming H squares a narrow margin and loses it in round-off. QR is slower, but does not.
    stacked = np.vstack([B, np.diag(np.sqrt(ridge + _EPS**2 * H.diagonal()))])
    Q, R = qr(stacked, mode="economic", overwrite_a=True, check_finite=False)

    def solve(c: Array) -> tuple[Array, Array]:
        Rx = dtrtrs(R, c, trans=1)[0]
        return dtrtrs(R, Rx)[0], Q[: len(B)] @ Rx

    return solve


def _distance_to_boundary(z: Array, dz: Array) -> float:
    return 1 / max(-float((dz / z).min()), _EPS)


def _snap(
    F: Array, y: Array, alpha: Array, w: Array, free: NDArray[np.bool_]
) -> tuple[Array, Array]:
    """Solve the KKT conditions exactly: they are linear once we know which α are ``free``."""
    if not free.any():
        return alpha, (y * alpha) @ F
    centre = F[free].mean(axis=0)  # with this origin, b is the mean of the free labels
    G = F[free] - centre
    U, sigma, Vt = svd(G, full_matrices=False, check_finite=False)
    rank = int((sigma > 1e-13 * np.abs(F[free]).max()).sum())
    U, sigma, Vt = U[:, :rank], sigma[:rank], Vt[:rank]

    beta = y * alpha
    beta[free] -= beta.sum() / len(G)
    u = beta @ F
    w = u - (Vt @ (u - w)) @ Vt  # across the free examples' span, w must already equal Σβ_i F_i
    w += ((y[free] - y[free].mean() - G @ w) @ U / sigma) @ Vt  # they lie on the margin
    change = U @ (Vt @ (w - u) / sigma)
    beta[free] += change - change.mean()
    beta[np.abs(beta) < 1e-14 * alpha.max()] = 0
    return y * beta, w


def _balanced(alpha: Array, y: Array) -> Array:
    """Shrink the heavier class, if need be, so that Σ α_i y_i = 0 up to round-off."""
    excess = float(y @ alpha)
    if abs(excess) <= 1e-14 * alpha.sum():
        return alpha
    heavier = y == np.sign(excess)
    return np.where(heavier, alpha * (alpha[~heavier].sum() / alpha[heavier].sum()), alpha)
