"""The lengths of all shortest paths in a connected, undirected graph.

Number the vertices so that every edge is short. Then a path from v to a later vertex must enter the
few vertices just after v, its gates, and D[v, t] is the least D[v, g] + D[g, t] over those gates.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra, reverse_cuthill_mckee

from hdlib._numerics import row_blocks
from hdlib._validation import Array

# Costs for one source, in the time that a pair of gates or an edge takes.
_INTERPRETER, _HEAP_PER_VERTEX = 8000, 35


def all_shortest_paths(graph: sparse.csr_array) -> Array:
    """Use gates if they are few and their answer passes its test; otherwise, Dijkstra."""
    n = graph.shape[0]
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)
    band = graph[order][:, order]
    # The gates of v end where the edges from vertices up to v do.
    ends = 1 + np.maximum.accumulate(np.maximum.reduceat(band.indices, band.indptr[:-1]))
    if _INTERPRETER + np.mean((ends - np.arange(n)) ** 2) < _HEAP_PER_VERTEX * n + graph.nnz:
        D = through_gates(band, ends.tolist())
        if no_edge_is_a_shortcut(band, D):
            return _renumbered(D, np.argsort(order))
    return dijkstra(graph)


def through_gates(band: sparse.csr_array, ends: list[int]) -> Array:
    """Remove the vertices in order, joining each one's gates through it; then put them back."""
    n = len(ends)
    D = np.full((n, n), np.inf)
    D[band.tocoo().coords] = band.data
    np.fill_diagonal(D, 0)
    for v in range(n - 1):
        gates = slice(v + 1, ends[v])
        np.minimum(D[gates, gates], D[v, gates, None] + D[v, gates], out=D[gates, gates])
    for v in reversed(range(n - 1)):
        gates = slice(v + 1, ends[v])
        # Most gates are better reached through another gate, and so are of no use.
        best = (D[v, gates, None] + D[gates, gates]).min(axis=0)
        useful = v + 1 + (D[v, gates] <= best).nonzero()[0]
        routes = D[useful, v + 1 :]
        routes += D[v].take(useful)[:, None]
        D[v, v + 1 :] = D[v + 1 :, v] = routes.min(axis=0)
    return D


def no_edge_is_a_shortcut(graph: sparse.csr_array, D: Array) -> bool:
    """Bellman's test. If D is symmetric and holds lengths of paths, then they are the shortest."""
    u, v = graph.tocoo().coords
    for edges in row_blocks(len(u), len(D), 2**16):
        later = slice(u[edges.start], None)  # by symmetry, the earlier targets are tested elsewhere
        detours = D[v[edges], later]
        detours += graph.data[edges, None]
        detours *= 1 + 1e-13
        if (detours < D[u[edges], later]).any():
            return False
    return True


def _renumbered(D: Array, place: NDArray[np.intp]) -> Array:
    """D[place][:, place], formed in place."""
    for rows in row_blocks(*D.shape):
        D[rows] = D[rows].take(place, axis=1)
    for columns in row_blocks(*D.shape):
        D[:, columns] = D[place, columns]
    return D
