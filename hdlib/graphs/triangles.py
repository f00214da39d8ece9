"""Triangles: how many a graph has, and how many G(n, p) should have."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hdlib._validation import Array, Matrix, Seed, as_generator, as_integer, as_real, require_memory
from hdlib.graphs._adjacency import MAX_VERTICES, Indices, Integers, as_edges, pack, unpack
from hdlib.graphs._batches import gnp_batches

_BLOCK_ENTRIES = 2**20
_SHORT_LIST = 48
# A dense product does about this many multiplications while a sparse row yields one entry.
_DENSE_ADVANTAGE = 150
_FEW_VERTICES, _MAX_DENSE_VERTICES = 128, 8192


def count_triangles(adjacency: Matrix) -> int:
    """Return the number of triangles in a simple undirected graph, given densely or sparsely.

    For m edges the work is at most proportional to n + m^(3/2), however uneven the degrees.

    >>> count_triangles(1 - np.eye(5))
    10
    """
    return int(_triangles_by_first_vertex(adjacency).sum())


def _triangles_by_first_vertex(adjacency: Matrix) -> Integers:
    """Point each edge along an ordering of the vertices: a triangle is a→b with a→c and b→c.

    The lists to intersect must be short. If they are not, order the vertices by degree, after
    which no vertex has more than √(2m) arrows leaving it.
    """
    n, a, b = as_edges(adjacency)
    if n <= _FEW_VERTICES:
        return _by_dense_product(n, a, b)
    S = _arrows(n, a, b)
    if (leaving := np.diff(S.indptr)).max() > _SHORT_LIST:
        degree = leaving + np.bincount(b, minlength=n)
        lower = np.where(degree.take(a) <= degree.take(b), a, b)
        a, b = unpack(n, np.sort(pack(n, lower, a ^ b ^ lower)))
        S = _arrows(n, a, b)
        leaving = np.diff(S.indptr)

    if n <= _MAX_DENSE_VERTICES and n**3 <= _dense_budget(leaving, b):
        return _by_dense_product(n, a, b)

    a, b = _may_share_a_head(S, a, b)
    work = np.cumsum(leaving.take(a) + leaving.take(b))
    cuts = np.searchsorted(work, np.arange(_BLOCK_ENTRIES, work.max(initial=0), _BLOCK_ENTRIES))
    blocks = zip(np.split(a, cuts), np.split(b, cuts), strict=True)
    shared = np.concatenate([np.diff((S[tails] * S[heads]).indptr) for tails, heads in blocks])
    return np.bincount(a, weights=shared, minlength=n).astype(np.int64)


def _arrows(n: int, tails: Indices, heads: Indices) -> sparse.csr_array:
    """The matrix with a 1 at each (tail, head). The tails must be in increasing order."""
    index = np.int32 if len(tails) <= MAX_VERTICES else np.int64
    starts = np.zeros(n + 1, dtype=index)
    starts[1:] = np.bincount(tails, minlength=n)
    np.cumsum(starts, out=starts)
    columns = heads.astype(index, copy=False)
    return sparse.csr_array((np.ones(len(heads), np.int8), columns, starts), shape=(n, n))


def _by_dense_product(n: int, a: Indices, b: Indices) -> Integers:
    D = np.zeros((n, n), dtype=np.float32)  # exact, since no entry of D @ D exceeds n
    D[a, b] = 1
    return np.einsum("ij,ij->i", D @ D, D, dtype=np.float64).astype(np.int64)


def _dense_budget(leaving: Indices, b: Indices) -> int:
    """The multiplications that a dense product could do in the time of the intersections."""
    entries = int(np.square(leaving, dtype=np.int64).sum() + leaving.take(b).sum())
    return _FEW_VERTICES**3 + _DENSE_ADVANTAGE * entries


def _may_share_a_head(S: sparse.csr_array, a: Indices, b: Indices) -> tuple[Indices, Indices]:
    """Discard most pairs (a, b) whose rows of S are disjoint, and no others.

    Rows that share a vertex share its remainder, and a set of remainders fits in one 64-bit word.
    """
    nonempty = np.flatnonzero(S.indptr[1:] > S.indptr[:-1])
    remainders = np.zeros(S.shape[0], dtype=np.int64)
    for modulus in (64, 63, 61):
        bits = 1 << np.arange(S.shape[0], dtype=np.int64) % modulus
        remainders[nonempty] = np.bitwise_or.reduceat(bits.take(S.indices), S.indptr[nonempty])
        kept = np.flatnonzero((remainders.take(a) & remainders.take(b)) != 0)
        a, b = a.take(kept), b.take(kept)
    return a, b


@dataclass(frozen=True)
class Moments:
    """The mean and the variance of a random count.

    >>> triangle_moments(4, 0.5).variance
    0.625
    """

    mean: float
    variance: float


def triangle_moments(n: int, p: float) -> Moments:
    """Return E[X] = C(n,3)p³ and Var(X) = C(n,3)[p³ − p⁶ + 3(n − 3)(p⁵ − p⁶)] for G(n, p).

    >>> triangle_moments(4, 0.5)
    Moments(mean=0.5, variance=0.625)
    """
    n, p = as_integer(n, "n"), as_real(p, "p", "[0, 1]")
    if n < 3:
        return Moments(0.0, 0.0)
    mean = (n * p) * ((n - 1) * p) * ((n - 2) * p) / 6
    variance = mean * (1 - p) * (1 + p + p**2 + 3 * (n - 3) * p * p)
    if not math.isfinite(variance):
        raise ValueError(f"the moments for n = {n:.3g} and p = {p:g} are too large for a float")
    return Moments(mean, variance)


def sample_triangle_counts(n: int, p: float, trials: int, *, rng: Seed = None) -> Integers:
    """Return the number of triangles in each of ``trials`` independent samples of G(n, p).

    >>> sample_triangle_counts(5, 1, 3)
    array([10, 10, 10])
    """
    batches = gnp_batches(n, p, trials, rng)
    return np.concatenate(
        [_triangles_by_first_vertex(A).reshape(copies, -1).sum(axis=1) for copies, A in batches]
    )


def sample_first_triangle(n: int, trials: int, *, rng: Seed = None) -> Array:
    """Raise p from 0, adding edges as it grows, and return the p at which a triangle first forms.

    The fraction of the ``trials`` results below p estimates P(G(n, p) has a triangle), for every
    p at once.

    >>> p = sample_first_triangle(100, 200, rng=0)
    >>> bool(1 < np.median(100 * p) < 2)
    True
    """
    n, trials = as_integer(n, "n", at_least=3), as_integer(trials, "trials")
    require_memory("the growing graph", n, itemsize=400)
    require_memory("the sample", trials)
    rng = as_generator(rng)
    draws = [_draws_until_triangle(n, rng) for _ in range(trials)]
    # If ordered pairs are drawn at rate n²/2, the edges arrive independently at rate 1, and at
    # time t the graph is G(n, 1 − e^(−t)). The time of the k-th draw has a gamma distribution.
    return -np.expm1(-rng.gamma(draws) * 2 / n**2)


def _draws_until_triangle(n: int, rng: np.random.Generator) -> int:
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    draws = 0
    while True:
        for u, v in zip(*rng.integers(n, size=(2, n)).tolist(), strict=True):
            draws += 1
            if u != v:
                if not neighbours[u].isdisjoint(neighbours[v]):
                    return draws
                neighbours[u].add(v)
                neighbours[v].add(u)
