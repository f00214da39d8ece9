"""Connected components: their sizes in a given graph, and their distribution in G(n, p)."""

import numpy as np
from scipy import special

from hdlib._validation import Array, Matrix, Seed, as_integer, as_real
from hdlib.graphs._adjacency import Indices, Integers, as_edges
from hdlib.graphs._batches import gnp_batches


def component_labels(adjacency: Matrix) -> Integers:
    """Return for each vertex the number of its component, where 0 is the largest component.

    >>> component_labels([[0, 0, 0], [0, 0, 1], [0, 1, 0]])
    array([1, 0, 0])
    """
    labels = _labels(adjacency)
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    return np.argsort(by_size)[labels]


def component_sizes(adjacency: Matrix) -> Integers:
    """Return the number of vertices in each component of a simple graph, largest first.

    >>> component_sizes([[0, 0, 0], [0, 0, 1], [0, 1, 0]])
    array([2, 1])
    """
    return -np.sort(-np.bincount(_labels(adjacency)))


def _labels(adjacency: Matrix) -> Indices:
    return _contract(*as_edges(adjacency))


def _contract(n: int, u: Indices, v: Indices) -> Indices:
    """Number the components in order of their least vertices, given the edges u < v.

    Join each vertex to its least neighbour, shrink each resulting tree to a point, and repeat
    until no edge is left between two labels. Two rounds at least halve the unfinished vertices.
    """
    vertices = np.arange(n, dtype=u.dtype)
    if not len(u):
        return vertices
    parent = vertices.copy()
    np.minimum.at(parent, v, u)
    while not np.array_equal(grandparent := parent.take(parent), parent):
        parent = grandparent
    roots_so_far = np.cumsum(parent == vertices, dtype=u.dtype)
    tree = roots_so_far.take(parent) - 1
    a, b = tree.take(u), tree.take(v)
    between = np.flatnonzero(a != b)
    a, b = a.take(between), b.take(between)
    return _contract(int(roots_so_far[-1]), np.minimum(a, b), np.maximum(a, b)).take(tree)


def sample_largest_component(n: int, p: float, trials: int, *, rng: Seed = None) -> Integers:
    """Return the size of the largest component in each of ``trials`` samples of G(n, p).

    >>> sample_largest_component(5, 1, 3)
    array([5, 5, 5])
    """
    largest = []
    for copies, A in gnp_batches(n, p, trials, rng):
        labels = _labels(A)
        largest.append(np.bincount(labels)[labels].reshape(copies, -1).max(axis=1))
    return np.concatenate(largest)


def component_size_distribution(n: int, p: float) -> Array:
    """Return P(a given vertex of G(n, p) has a component of k vertices), for k = 0, …, n.

    The last entry is the probability that the graph is connected. The values are exact, up to
    round-off. The work is proportional to n³, so ``n`` may be at most 3,000.

    >>> (64 * component_size_distribution(4, 0.5)).round(10)
    array([ 0.,  8.,  6., 12., 38.])
    """
    n, p = as_integer(n, "n", at_most=3000), as_real(p, "p", "[0, 1]")
    # One step of the exploration takes u unseen vertices to w with probability step[u, w].
    u, w = np.tril_indices(n)
    step = np.zeros((n, n))
    log_factorial = special.gammaln(np.arange(n) + 1)
    log_binomial = log_factorial[u] - log_factorial[w] - log_factorial[u - w]
    step[u, w] = np.exp(log_binomial + special.xlogy(u - w, p) + special.xlog1py(w, -p))

    unseen = np.zeros(n)  # unseen[u] = P(still exploring, with u vertices unseen)
    unseen[n - 1] = 1
    sizes = np.zeros(n + 1)
    for k in range(1, n + 1):
        unseen = unseen @ step[: n - k + 1, : n - k + 1]
        # With n − k vertices unseen after k steps, none is left to explore.
        sizes[k], unseen = unseen[n - k], unseen[: n - k]
    return sizes / sizes.sum()  # the logarithms leave the sum a little off 1
