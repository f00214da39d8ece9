import math

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csgraph

from hdlib.graphs import (
    component_labels,
    component_size_distribution,
    component_sizes,
    gnp,
    sample_largest_component,
)


@pytest.mark.parametrize(("n", "p"), [(1, 0), (9, 0), (9, 1), (500, 0.001), (500, 0.003)])
def test_components_match_networkx(n, p):
    A = gnp(n, p, rng=0)
    expected = sorted(nx.connected_components(nx.from_scipy_sparse_array(A)), key=len, reverse=True)
    sizes, labels = component_sizes(A), component_labels(A)
    assert sizes.tolist() == np.bincount(labels).tolist() == [len(C) for C in expected]
    assert all(len(set(labels[list(C)])) == 1 for C in expected)


@pytest.mark.parametrize("n", [1, 2, 4, 5])
@pytest.mark.parametrize("p", [0, 1e-20, 0.3, 1])
def test_distribution_matches_enumeration(all_graphs, n, p):
    expected = np.zeros(n + 1)
    for G, chance in all_graphs(n, p):
        expected[len(nx.node_connected_component(G, 0))] += chance
    np.testing.assert_allclose(component_size_distribution(n, p), expected, rtol=1e-11)


def test_four_vertices_are_connected_with_probability_38_in_64():
    assert component_size_distribution(4, 0.5)[-1] == pytest.approx(38 / 64)


@pytest.mark.parametrize("p", [5e-324, 1e-308, 1e-300])
def test_distribution_at_the_smallest_floats(p):
    assert component_size_distribution(20, p)[1] == pytest.approx(1)


def test_distribution_keeps_its_digits_in_a_large_graph():
    n, p = 400, 2 / 400
    P = component_size_distribution(n, p)
    assert P[1] == pytest.approx((1 - p) ** (n - 1), rel=1e-10)
    paths_and_triangles = 3 * p**2 * (1 - p) + p**3
    assert P[3] == pytest.approx(
        math.comb(n - 1, 2) * paths_and_triangles * (1 - p) ** (3 * (n - 3)), rel=1e-10
    )


def test_largest_component_has_the_enumerated_distribution(all_graphs):
    expected = np.zeros(6)
    for G, chance in all_graphs(5, 0.3):
        expected[max(map(len, nx.connected_components(G)))] += chance
    counts = np.bincount(sample_largest_component(5, 0.3, 50_000, rng=0))
    assert stats.chisquare(counts[1:], 50_000 * expected[1:]).pvalue > 1e-7


def test_a_distribution_that_would_take_hours_is_refused():
    with pytest.raises(ValueError, match="n must be at most"):
        component_size_distribution(10**5, 0.1)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    "G",
    [
        nx.path_graph(5000),
        nx.balanced_tree(2, 11),
        nx.relabel_nodes(nx.star_graph(3000), {0: 3001}),
        nx.disjoint_union_all([nx.cycle_graph(n) for n in range(3, 60)]),
        nx.fast_gnp_random_graph(5000, 1 / 5000, seed=0),
    ],
)
def test_labels_agree_with_scipy_on_long_and_bushy_graphs(G, shuffled):
    A = nx.to_scipy_sparse_array(G, nodelist=sorted(G))
    if shuffled:
        order = np.random.default_rng(0).permutation(len(G))
        A = A[order][:, order]
    labels = csgraph.connected_components(A)[1]
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    assert component_labels(A).tolist() == np.argsort(by_size)[labels].tolist()
