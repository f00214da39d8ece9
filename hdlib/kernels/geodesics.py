"""Distances along the data: shortest paths in the graph of nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hdlib._validation import Array, require_memory
from hdlib.kernels._neighbors import (
    directed_graph,
    nearest_neighbors,
    require_connected,
    unit_scale,
)
from hdlib.kernels._shortest_paths import all_shortest_paths


def neighbor_graph(X: ArrayLike, *, neighbors: int = 10) -> sparse.csr_array:
    """Return the edge lengths of the graph that joins each row to its nearest other rows.

    An edge is present if either end chooses the other. Equal rows are joined by a stored zero.
    Of rows that tie for the last places among the neighbours, to ten digits, the earliest win.

    >>> neighbor_graph([[0], [1], [3]], neighbors=1).toarray()
    array([[0., 1., 0.],
           [1., 0., 2.],
           [0., 2., 0.]])
    """
    X, unit = unit_scale(X)
    indices, lengths = nearest_neighbors(X, neighbors)
    # Sparse arithmetic drops zeros, so symmetrize the edges' numbers and then look up the lengths.
    numbers = directed_graph(indices, np.arange(1.0, indices.size + 1))
    graph = numbers.maximum(numbers.T)
    graph.data = unit * lengths.ravel()[graph.data.astype(np.intp) - 1]
    return graph


def geodesic_distances(X: ArrayLike, *, neighbors: int = 10) -> Array:
    """Return the lengths of the shortest paths in ``neighbor_graph(X)``, which must be connected.

    >>> geodesic_distances([[0, 0], [3, 0], [3, 4]], neighbors=1)[0]
    array([0., 3., 7.])
    """
    X, unit = unit_scale(X)
    require_memory("the matrix of geodesic distances", len(X), len(X))
    graph = neighbor_graph(X, neighbors=neighbors)
    require_connected(graph)
    D = all_shortest_paths(graph)
    D *= unit
    return D
