import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from hdlib.kernels import geodesic_distances, lle_weights, neighbor_graph


@pytest.mark.parametrize(("n", "d"), [(30, 2), (600, 2), (300, 20)])
def test_agrees_with_dijkstra_from_every_point(n, d):
    X = np.random.default_rng(0).random((n, d))
    expected = shortest_path(kneighbors_graph(X, 7, mode="distance"), directed=False)
    assert_allclose(geodesic_distances(X, neighbors=7), expected, rtol=1e-10)


@pytest.mark.parametrize("d", [2, 20])
def test_duplicates_are_at_distance_zero_and_not_their_own_neighbours(d):
    X = np.tile(np.random.default_rng(0).random((100, d)), (3, 1))
    i, j = neighbor_graph(X, neighbors=1).tocoo().coords
    assert (i != j).all()
    assert (i % 100 == j % 100).all()
    assert not geodesic_distances(X, neighbors=20)[:100, 100:200].diagonal().any()


@pytest.mark.parametrize("d", [2, 20])
def test_neighbours_in_a_tight_cluster_far_from_the_rest(d):
    X = np.random.default_rng(0).random((50, d))
    graph = neighbor_graph(np.vstack([X, X + 1e8]), neighbors=3)
    assert_allclose(graph[:50, :50].toarray(), neighbor_graph(X, neighbors=3).toarray())


@pytest.mark.parametrize(("d", "levels"), [(1, 5), (2, 12), (4, 3), (14, 2)])
@pytest.mark.parametrize("m", [1, 6])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.1, 0.3), (np.pi, -40)])
def test_the_earliest_row_wins_a_tie_whatever_the_round_off(d, levels, m, scale, offset):
    X = np.random.default_rng(0).integers(levels, size=(150, d))
    exact = cdist(X, X, "sqeuclidean") + np.diag(np.full(150, np.inf))
    expected = np.argsort(exact, axis=1, kind="stable")[:, :m]
    chosen = lle_weights(scale * X + offset, neighbors=m).indices.reshape(150, m)
    assert_array_equal(np.sort(chosen), np.sort(expected))


def test_thousands_of_copies_choose_the_first_few():
    X = np.tile([[0.0], [1.0]], (10_000, 1))
    assert_array_equal(neighbor_graph(X, neighbors=2)[[-1]].indices, [1, 3])


@pytest.mark.parametrize("d", [2, 20])
def test_an_outlier_in_the_first_row_does_not_blur_the_others(d):
    X = np.random.default_rng(0).random((50, d))
    graph = neighbor_graph(np.vstack([np.full(d, 1e18), X]), neighbors=3)
    assert_allclose(graph[1:, 1:].toarray(), neighbor_graph(X, neighbors=3).toarray())


def test_neighbours_too_alike_for_single_precision():
    rng = np.random.default_rng(0)
    X = np.vstack([np.diag(1 + 1e-9 * rng.permutation(12)), np.zeros(12)])
    X = np.vstack([np.pad(X, [(0, 0), (0, 20)]), 5 + rng.random((600, 32))])
    chosen = lle_weights(X, neighbors=3)[[12]].indices
    assert_array_equal(chosen, np.sort(np.argsort(X[:12].sum(axis=1))[:3]))


def test_many_neighbours_are_not_measured_pair_by_pair(monkeypatch):
    monkeypatch.setattr("hdlib.kernels._neighbors.paired_squares", lambda *_: pytest.fail("slow"))
    X = np.random.default_rng(0).random((300, 20))
    expected = kneighbors_graph(X, 100, mode="distance")
    assert_allclose(
        neighbor_graph(X, neighbors=100).toarray(), expected.maximum(expected.T).toarray()
    )
