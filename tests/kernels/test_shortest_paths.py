import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from hdlib.kernels._shortest_paths import all_shortest_paths, no_edge_is_a_shortcut, through_gates

GRAPHS = {
    "path": nx.path_graph(300),
    "cycle": nx.cycle_graph(300),
    "grid": nx.grid_2d_graph(12, 30),
    "star": nx.star_graph(60),
    "lollipop": nx.lollipop_graph(20, 280),
    "small world": nx.connected_watts_strogatz_graph(80, 4, 0.3, seed=0),
}
LENGTHS = {
    "equal": lambda rng, m: np.ones(m),
    "some zero": lambda rng, m: rng.integers(3, size=m).astype(float),
    "wild": lambda rng, m: 10 ** rng.uniform(-20, 20, m),
}


def weighted(name, lengths):
    u, v = sparse.triu(nx.to_scipy_sparse_array(GRAPHS[name])).coords
    w = LENGTHS[lengths](np.random.default_rng(0), len(u))
    return sparse.csr_array((np.r_[w, w], (np.r_[u, v], np.r_[v, u])))


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("lengths", LENGTHS)
def test_gates_agree_with_dijkstra_and_pass_their_test(name, lengths):
    graph = weighted(name, lengths)
    n = graph.shape[0]
    ends = [1 + int(graph[: v + 1].indices.max()) for v in range(n)]
    D = through_gates(graph, ends)
    assert_allclose(D, dijkstra(graph), rtol=1e-13)
    assert_array_equal(D, D.T)
    assert no_edge_is_a_shortcut(graph, D)
    assert_allclose(all_shortest_paths(graph), D, rtol=1e-13)


@pytest.mark.parametrize(("i", "j"), [(0, 1), (0, 359), (358, 359), (200, 17)])
def test_the_test_catches_one_long_path(i, j):
    graph = weighted("grid", "equal")
    D = dijkstra(graph)
    D[i, j] = D[j, i] = D[i, j] * (1 + 1e-9)
    assert not no_edge_is_a_shortcut(graph, D)
