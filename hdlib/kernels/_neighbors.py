"""Nearest neighbours, and the graph that they form."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from hdlib._numerics import row_blocks
from hdlib._validation import Array, as_integer, as_matrix, require_memory
from hdlib.geometry._rough import roughen
from hdlib.geometry.distances import paired_squares, squared_distances

Indices: TypeAlias = NDArray[np.intp]
# Given some rows and a count: the distances to that many nearest rows, in order, and their indices.
Search: TypeAlias = Callable[[Indices, int], tuple[Array, Indices]]

_TREE_UP_TO_DIMENSION = 12
_SEARCH_ENTRIES = 2**19
# A matrix product yields this many distances in the time that one pair takes by itself.
_TILE_ADVANTAGE, _FEW = 50, 32
# Distances this close, relatively, count as equal, so that round-off never decides a tie.
_TIE = 1e-10


def unit_scale(X: ArrayLike) -> tuple[Array, float]:
    """Return X, moved and rescaled so that squared distances stay in range, and the unit."""
    X = as_matrix(X, "X")
    if len(X) < 2:
        raise ValueError("X must have at least 2 rows for a point to have a neighbour")
    X = X - np.clip(0, X.min(axis=0), X.max(axis=0))  # no entry grows, so none loses digits
    if not X.any():
        raise ValueError("the rows of X all coincide, so no neighbour is nearer than another")
    unit = 2.0 ** int(np.frexp(np.abs(X).max())[1] - 1)
    return X / unit, unit


def nearest_neighbors(X: Array, neighbors: int) -> tuple[Indices, Array]:
    """Return the indices of the nearest other rows to each row, and the distances to them.

    Of rows that tie for the last places, the earliest are chosen.
    """
    n = len(X)
    m = as_integer(neighbors, "neighbors", at_most=n - 1)
    require_memory("the table of neighbours", n, m, itemsize=32)
    search = _tree_search(X, m) if X.shape[1] <= _TREE_UP_TO_DIMENSION else _full_search(X)
    indices, distances = np.empty((n, m), dtype=np.intp), np.empty((n, m))
    pending, count = np.ones(n, dtype=bool), m + 2
    while (unsettled := np.flatnonzero(pending)).size:
        for block in row_blocks(len(unsettled), count):
            rows = unsettled[block]
            D, found = search(rows, count)
            last = D[:, m, None]  # the first distance is 0, to the point itself or to a copy
            low, high = last * (1 - _TIE), last * (1 + _TIE)
            priority = np.where(low > D, found - n, found)
            priority[(high < D) | (found == rows[:, None])] = n
            chosen = priority <= np.sort(priority)[:, m - 1, None]
            indices[rows], distances[rows] = found[chosen].reshape(-1, m), D[chosen].reshape(-1, m)
            # If even the farthest candidate ties, an earlier row may have been left out.
            pending[rows] = (D[:, -1] <= high[:, 0]) & (found.shape[1] == count)
        count *= 2
    return indices, distances


def _tree_search(X: Array, m: int) -> Search:
    # Only the first m + 1 copies of a point can be chosen, and the rest would slow the tree.
    kept, first_column = np.arange(len(X)), np.sort(X[:, 0])
    if (first_column[m + 1 :] == first_column[: -m - 1]).any():
        order = np.lexsort(X.T)
        surplus = (X[order[m + 1 :]] == X[order[: -m - 1]]).all(axis=1)
        kept = np.delete(kept, order[m + 1 :][surplus])
    tree = KDTree(X[kept], leafsize=16, balanced_tree=False)

    def search(rows: Indices, count: int) -> tuple[Array, Indices]:
        distances, found = tree.query(X[rows], min(count, len(kept)))
        return distances, kept[found]

    return search


def _full_search(X: Array) -> Search:
    X = np.ascontiguousarray(X)  # a data frame is stored by columns, which makes rows slow to fetch
    n, rough = len(X), roughen(X)

    def nearest(rows: Indices, count: int) -> tuple[Array, Indices]:
        """Like a search, but for a few rows, and the distances are squared."""
        if rough and count <= _FEW + n // _TILE_ADVANTAGE:
            half = rough.tile(rows, slice(None))
            reach = np.partition(half, count - 1)[:, count - 1, None] + 2 * rough.error
            near = np.flatnonzero(half <= reach)
            if len(near) <= len(rows) * (2 * count + n // _TILE_ADVANTAGE):
                i, j = np.divmod(near, n)
                D = paired_squares(X[rows], X, i, j)
                starts = np.flatnonzero(np.diff(i, prepend=-1))
                best = np.lexsort((D, i))[starts[:, None] + np.arange(count)]
                return D[best], j[best]
        D = squared_distances(X[rows], X)
        j = np.argpartition(D, count - 1)[:, :count]
        D = np.take_along_axis(D, j, axis=1)
        return np.sort(D), np.take_along_axis(j, np.argsort(D), axis=1)

    def search(rows: Indices, count: int) -> tuple[Array, Indices]:
        count = min(count, n)
        squares, found = np.empty((len(rows), count)), np.empty((len(rows), count), np.intp)
        for block in row_blocks(len(rows), n, max(_SEARCH_ENTRIES, 256 * n)):
            squares[block], found[block] = nearest(rows[block], count)
        return np.sqrt(squares), found

    return search


def directed_graph(indices: Indices, values: Array) -> sparse.csr_array:
    """The sparse matrix with ``values[i]`` in the columns ``indices[i]`` of row i."""
    n, m = indices.shape
    index = sparse.get_index_dtype(maxval=n * m)
    starts = m * np.arange(n + 1, dtype=index)
    graph = sparse.csr_array((values.flatten(), indices.astype(index).ravel(), starts), (n, n))
    graph.sort_indices()
    return graph


def require_connected(graph: sparse.csr_array, remedy: str = "raise neighbors") -> None:
    count = connected_components(graph, directed=False, return_labels=False)
    if count > 1:
        raise ValueError(
            f"the neighbour graph is disconnected: it has {count} components; "
            f"{remedy}, or embed each component separately"
        )
