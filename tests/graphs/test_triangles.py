import math

import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats

from hdlib.graphs import (
    count_triangles,
    gnp,
    sample_first_triangle,
    sample_triangle_counts,
    triangle_moments,
)


def oracle(G):
    return sum(nx.triangles(G).values()) // 3


@pytest.mark.parametrize(
    "G",
    [
        nx.empty_graph(1),
        nx.empty_graph(500),
        nx.karate_club_graph(),
        nx.les_miserables_graph(),
        nx.complete_bipartite_graph(40, 300),
        nx.gnp_random_graph(200, 0.4, seed=0),
        nx.powerlaw_cluster_graph(2000, 4, 0.5, seed=0),
        nx.watts_strogatz_graph(1500, 8, 0.1, seed=0),
    ],
)
def test_count_matches_networkx_in_any_vertex_order(G):
    A = nx.to_scipy_sparse_array(G, weight=None)
    order = np.random.default_rng(0).permutation(len(G))
    assert count_triangles(A) == count_triangles(A[order][:, order]) == oracle(G)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint8, np.float16, np.float32, np.uint64])
def test_no_dtype_overflows(dtype):
    count = count_triangles((1 - np.eye(600)).astype(dtype))
    assert type(count) is int
    assert count == math.comb(600, 3)


@pytest.mark.parametrize("dtype", [bool, np.int8])
def test_sparse_count_over_many_blocks_with_over_255_shared_neighbours(dtype):
    A = sparse.block_diag([gnp(300, 1), gnp(20_000, 0), gnp(3, 1)], format="csr").astype(dtype)
    assert count_triangles(A) == math.comb(300, 3) + 1


@pytest.mark.parametrize("hub", [0, 500_000])
def test_a_star_with_a_million_leaves_and_two_more_edges(hub):
    n = 10**6 + 1
    u = np.append(np.full(n - 1, hub), [1, 2])
    v = np.append(np.delete(np.arange(n), hub), [2, n - 2])
    half = sparse.csr_array((np.ones(len(u), dtype=bool), (u, v)), shape=(n, n))
    assert count_triangles(half + half.T) == 2


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("p", [0, 0.3, 1])
def test_moments_match_enumeration(all_graphs, n, p):
    X, chance = np.array([(oracle(G), chance) for G, chance in all_graphs(n, p)]).T
    moments = triangle_moments(n, p)
    assert moments.mean == pytest.approx(X @ chance)
    assert moments.variance == pytest.approx((X - X @ chance) ** 2 @ chance)


def test_moments_at_known_and_extreme_values():
    assert (triangle_moments(4, 0.5).mean, triangle_moments(4, 0.5).variance) == (1 / 2, 5 / 8)
    assert triangle_moments(10**120, 1e-120).variance == pytest.approx(1 / 6)
    assert triangle_moments(3, 1e-20).variance == pytest.approx(1e-60, rel=1e-12, abs=0)


@pytest.mark.parametrize(("n", "none"), [(3, 7 / 8), (4, 41 / 64), (5, 97 / 256)])
def test_probability_of_no_triangle(all_graphs, n, none):
    graphs = all_graphs(n, 0.5)
    assert sum(chance for G, chance in graphs if not count_triangles(nx.to_numpy_array(G))) == none
    X = sample_triangle_counts(n, 0.5, 50_000, rng=0)
    assert stats.binomtest(int((X == 0).sum()), len(X), none).pvalue > 1e-7
    assert (
        stats.binomtest(int((sample_first_triangle(n, 5000, rng=0) > 0.5).sum()), 5000, none).pvalue
        > 1e-7
    )


def test_first_triangle_on_three_vertices_is_the_largest_of_three_uniforms():
    assert stats.kstest(sample_first_triangle(3, 5000, rng=1) ** 3, "uniform").pvalue > 1e-7


@pytest.mark.parametrize(("n", "p", "trials"), [(10, 0.4, 12), (60, 0.5, 20), (300, 0.02, 5)])
def test_sampled_counts_belong_to_the_right_copies(n, p, trials):
    A = gnp(n, p, copies=trials, rng=7)
    blocks = [A[i : i + n, i : i + n].toarray() for i in range(0, n * trials, n)]
    expected = [np.trace(B @ B @ B.astype(float)) / 6 for B in blocks]
    assert sample_triangle_counts(n, p, trials, rng=7).tolist() == expected


def test_two_vertices_never_form_a_triangle():
    with pytest.raises(ValueError, match="n must be at least 3"):
        sample_first_triangle(2, 10)


@pytest.mark.parametrize(("n", "p"), [(10**200, 1), (10**80, 0.5)])
def test_moments_too_large_for_a_float_are_refused(n, p):
    with pytest.raises(ValueError, match="too large"):
        triangle_moments(n, p)


def test_one_vertex_has_a_variance_of_plain_zero():
    assert str(triangle_moments(1, 0.9).variance) == "0.0"


def test_sampling_too_many_vertices_is_refused():
    with pytest.raises(ValueError, match="n must be at most"):
        sample_triangle_counts(10**200, 0.5, 1)


def test_a_small_graph_is_counted_without_the_cost_of_a_sparse_matrix(monkeypatch):
    monkeypatch.setattr("hdlib.graphs.triangles._arrows", lambda *_: pytest.fail("slow"))
    assert count_triangles(1 - np.eye(128)) == math.comb(128, 3)
