"""Random graphs: independent edges, given degrees, and random changes to a given graph."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hdlib._validation import (
    Matrix,
    Seed,
    as_generator,
    as_integer,
    as_real,
    independent_generator,
    require_memory,
)
from hdlib.graphs._adjacency import (
    MAX_VERTICES,
    Integers,
    as_degrees,
    as_edges,
    from_edges,
    symmetric,
)

_BLOCK_EDGES = 2**13  # few enough to stay in the cache


def gnp(n: int, p: float, *, copies: int = 1, rng: Seed = None) -> sparse.csr_array:
    """Return the adjacency matrix of G(n, p): each pair is an edge with probability ``p``.

    Time and memory are proportional to vertices plus edges. With ``copies``, the result holds
    that many independent graphs side by side: the first on vertices 0 to n − 1, and so on.

    >>> gnp(3, 1).toarray()
    array([[0, 1, 1],
           [1, 0, 1],
           [1, 1, 0]])
    >>> round(gnp(10**5, 3e-5, rng=0).nnz / 10**5)  # the mean degree
    3
    """
    n, p = as_integer(n, "n", at_most=MAX_VERTICES), as_real(p, "p", "[0, 1]")
    copies = as_integer(copies, "copies", at_most=MAX_VERTICES // n)
    pairs = copies * math.comb(n, 2)
    require_memory("the graph's vertices and edges", copies * n + p * pairs, itemsize=48)
    places = _heads(pairs, p, as_generator(rng))
    edges = np.empty((2, len(places)), dtype=np.int32)
    for i in range(0, len(places), _BLOCK_EDGES):
        edges[:, i : i + _BLOCK_EDGES] = _pairs_at(places[i : i + _BLOCK_EDGES], n)
    del places
    return symmetric(copies * n, edges[1], edges[0])


def _heads(flips: int, p: float, rng: np.random.Generator) -> Integers:
    """The positions of the heads among independent flips, by jumping from head to head."""
    found, last = [np.empty(0, dtype=np.int64)], -1
    rate = -math.log1p(-p) if p < 1 else math.inf
    while p > 0 and last < flips:
        # An exponential wait E has P(E/rate ≥ j) = (1 − p)^j, the chance of j tails in a row.
        waits = rng.standard_exponential(16 + int(1.01 * p * (flips - last)))
        with np.errstate(over="ignore"):
            waits /= rate
        gaps = waits.clip(0, 2 * flips, out=waits).astype(np.int64) + 1
        gaps[0] += last
        positions = np.cumsum(gaps, out=gaps)
        # Sums after the first one that passes the end are not used, so they may overflow.
        past_the_end = np.flatnonzero(positions >= flips)
        found.append(positions[: past_the_end[0]] if len(past_the_end) else positions)
        last = flips if len(past_the_end) else int(positions[-1])
    return np.concatenate(found)


def _pairs_at(places: Integers, n: int) -> tuple[Integers, Integers]:
    """The pairs at these places in the list (1, 0), (2, 0), (2, 1), (3, 0), …, copy after copy."""
    copy = places // math.comb(n, 2)
    k = places - copy * math.comb(n, 2)
    # Solve k = u(u − 1)/2 + v with 0 ≤ v < u. The root is u − 1 or u, even after round-off.
    u = np.sqrt(2 * k + 2).astype(np.int64)
    u += 2 * k >= u * (u + 1)
    v = k - u * (u - 1) // 2
    first = copy * n
    return first + u, first + v


def configuration_model(degrees: ArrayLike, *, rng: Seed = None) -> sparse.csr_array:
    """Give vertex i ``degrees[i]`` half-edges, and pair all half-edges uniformly at random.

    Loops and repeated edges are then erased, so some degrees come out lower than requested. If
    every degree is far below √Σd, about ν/2 + ν²/4 edges are lost, where ν = Σd(d − 1)/Σd; hubs
    lose more. ``rewire`` keeps degrees exactly.

    >>> configuration_model([1, 0, 1]).toarray()
    array([[0, 0, 1],
           [0, 0, 0],
           [1, 0, 0]])
    """
    d = as_degrees(degrees)
    if d.sum() % 2:
        raise ValueError(f"degrees must have an even sum, but add up to {d.sum()}")
    require_memory("the list of half-edges", int(d.sum()), itemsize=32)
    half_edges = as_generator(rng).permutation(np.repeat(np.arange(len(d)), d))
    return from_edges(len(d), half_edges[::2], half_edges[1::2])


def percolate(adjacency: Matrix, keep: float, *, rng: Seed = None) -> sparse.csr_array:
    """Keep each edge of a graph independently with probability ``keep``.

    With the same integer ``rng``, a larger ``keep`` only adds edges.

    >>> triangle = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> percolate(triangle, 0).nnz // 2, percolate(triangle, 1).nnz // 2
    (0, 3)
    """
    n, u, v = as_edges(adjacency)
    kept = independent_generator(rng).random(len(u)) < as_real(keep, "keep", "[0, 1]")
    return symmetric(n, u[kept], v[kept])


def rewire(adjacency: Matrix, *, sweeps: int = 20, rng: Seed = None) -> sparse.csr_array:
    """Shuffle a graph, keeping every degree: swap random edges ab and cd for ad and cb.

    A swap that would make a loop or repeat an edge is skipped, and ``sweeps`` swaps are tried for
    each edge. As ``sweeps`` grows, the result tends to a uniform graph with the given degrees.
    Where most pairs are joined, nearly every swap would be skipped, so the missing edges are
    swapped instead.

    >>> A = gnp(50, 0.1, rng=0)
    >>> B = rewire(A, rng=1)
    >>> bool((A.sum(axis=1) == B.sum(axis=1)).all()), bool((A != B).nnz)
    (True, True)
    """
    n, u, v = as_edges(adjacency)
    sweeps, rng = as_integer(sweeps, "sweeps"), independent_generator(rng)
    u, v = u.astype(np.int64), v.astype(np.int64)
    active = np.union1d(u, v)  # an isolated vertex stays isolated
    if 2 * len(u) <= math.comb(len(active), 2):
        return from_edges(n, *_swap_edges(n, u, v, sweeps, rng))
    missing = _swap_edges(n, *_other_pairs(n, active, u, v), sweeps, rng)
    return from_edges(n, *_other_pairs(n, active, *missing))


def _other_pairs(n: int, vertices: Integers, u: Integers, v: Integers) -> tuple[Integers, Integers]:
    """The pairs of the sorted ``vertices`` that are not among the edges uv."""
    i, j = np.triu_indices(len(vertices), 1)
    edges = np.minimum(u, v) * n + np.maximum(u, v)
    return np.divmod(np.setdiff1d(vertices[i] * n + vertices[j], edges, assume_unique=True), n)


def _swap_edges(
    n: int, u: Integers, v: Integers, sweeps: int, rng: np.random.Generator
) -> tuple[Integers, Integers]:
    # Half-edge h is attached to the vertex ends[h], and its other half is h ^ 1.
    ends = np.column_stack([u, v]).ravel().tolist()
    edges = set(np.concatenate([u * n + v, v * n + u]).tolist())
    for _ in range(sweeps):
        for g, h in rng.integers(len(ends), size=(len(u), 2)).tolist():
            a, b, c, d = ends[g ^ 1], ends[g], ends[h ^ 1], ends[h]
            if a != d and c != b and a * n + d not in edges and c * n + b not in edges:
                edges.difference_update((a * n + b, b * n + a, c * n + d, d * n + c))
                edges.update((a * n + d, d * n + a, c * n + b, b * n + c))
                ends[g], ends[h] = d, b
    u, v = np.array(ends, dtype=np.int64).reshape(-1, 2).T
    return u, v
