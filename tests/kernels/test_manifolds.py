from functools import reduce

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, sparse
from sklearn import manifold
from sklearn.datasets import make_swiss_roll

from hdlib.kernels import (
    Gaussian,
    graph_eigenmaps,
    isomap,
    kernel_pca,
    laplacian_eigenmaps,
    lle,
    lle_weights,
)
from hdlib.kernels._eigen import iterate

METHODS = [isomap, lle, laplacian_eigenmaps]
PATH = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


def roll(n):
    return make_swiss_roll(n, random_state=0)[0]


@pytest.mark.parametrize("n", [80, 400])
@pytest.mark.parametrize(
    ("method", "peer"),
    [
        (isomap, manifold.Isomap(n_neighbors=10, eigen_solver="dense")),
        (lle, manifold.LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense")),
        (laplacian_eigenmaps, manifold.SpectralEmbedding(n_neighbors=11, random_state=0)),
    ],
)
def test_agrees_with_scikit_learn(method, peer, n):
    ours, theirs = method(roll(n), 2, neighbors=10).coordinates, peer.fit_transform(roll(n))
    assert_allclose(ours * np.sign(np.sum(ours * theirs, axis=0)), theirs, atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("scale", "offset"), [(1, 1e7), (1e-200, 0), (1e200, 0)])
def test_invariant_to_row_order_translation_and_scale(method, scale, offset):
    X, order = roll(200), np.random.default_rng(0).permutation(200)
    moved = method(pd.DataFrame(X[order] * scale + offset), 2).coordinates
    unit = scale if method is isomap else 1
    assert_allclose(moved / unit, method(X, 2).coordinates[order], atol=1e-6)


@pytest.mark.parametrize("method", [lle, laplacian_eigenmaps])
def test_stays_sparse_at_twenty_thousand_points(method, monkeypatch):
    monkeypatch.setenv("HDLIB_MAX_GIB", "0.05")
    X, angle = make_swiss_roll(20_000, random_state=0)
    Y = method(X, 2).coordinates
    explained = Y @ np.linalg.lstsq(Y, angle - angle.mean())[0]
    assert np.corrcoef(explained, angle)[0, 1] > 0.95


def test_spectra_of_the_three_vertex_path():
    assert_allclose(graph_eigenmaps(PATH, 2, normalized=False).eigenvalues, [1, 3])
    assert_allclose(graph_eigenmaps(PATH, 2).eigenvalues, [1, 2])


def test_repeated_eigenvalues_of_a_cubic_grid():
    path = sparse.diags_array([np.ones(6), np.ones(6)], offsets=[-1, 1])
    W = sparse.kronsum(sparse.kronsum(path, path), path)
    D = np.diag(W.sum(axis=1))
    expected = linalg.eigvalsh(D - W.toarray(), D)[1:8]
    assert_allclose(graph_eigenmaps(W, 7).eigenvalues, expected)


def test_a_graph_with_no_narrow_cut_is_not_factored(monkeypatch):
    monkeypatch.setenv("HDLIB_MAX_GIB", "0.01")
    hypercube = reduce(sparse.kronsum, 14 * [sparse.csr_array([[0.0, 1], [1, 0]])])
    assert_allclose(graph_eigenmaps(hypercube, 4, normalized=False).eigenvalues, 2)


def test_isomap_of_the_four_cycle_drops_the_negative_eigenvalue():
    square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    assert_allclose(isomap(square, 3, neighbors=2).eigenvalues, [2, 2, 0])


def test_kernel_pca_resolves_the_near_ties_of_the_lle_kernel():
    A = np.eye(300) - lle_weights(roll(300)).toarray()
    K = np.linalg.norm(A, 2) ** 2 * np.eye(300) - A.T @ A
    pca = kernel_pca(roll(300), 2, kernel=lambda X, Z: K)
    unit_scores = pca.coordinates / np.sqrt(pca.eigenvalues)
    assert_allclose(unit_scores, lle(roll(300), 2).coordinates, atol=1e-6)


def test_lle_weights_survive_duplicates():
    W = lle_weights(np.repeat(roll(10), 4, axis=0), neighbors=3)
    assert_allclose(W.toarray(), np.kron(np.eye(10), 1 - np.eye(4)) / 3)


def test_lle_refuses_groups_joined_only_from_outside():
    with pytest.raises(ValueError, match="2 closed components"):
        lle([[0], [1], [2], [10], [18], [19], [20]], 1, neighbors=2)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("X", "k", "neighbors", "message"),
    [
        (np.vstack([roll(30) + 1e3 * i for i in range(3)]), 2, 8, "3 components; raise neighbors"),
        (roll(10), 2, 10, "neighbors must be at most 9"),
        (roll(10), 10, 5, "k must be at most 9"),
        (np.ones((15, 2)), 1, 3, "coincide"),
        (roll(1), 1, 1, "at least 2 rows"),
        (roll(10) * np.inf, 1, 3, "infinity"),
    ],
)
def test_refusals(method, X, k, neighbors, message):
    with pytest.raises(ValueError, match=message):
        method(X, k, neighbors=neighbors)


@pytest.mark.parametrize(
    ("W", "message"),
    [
        (np.triu(PATH), "symmetric"),
        (-np.array(PATH), "negative"),
        (np.ones((2, 3)), "square"),
        (np.eye(3), "3 components"),
        ([[0, 1, 0], [1, 0, 1e-50], [0, 1e-50, 0]], "vertex 2 is all but isolated"),
    ],
)
def test_graph_refusals(W, message):
    with pytest.raises(ValueError, match=message):
        graph_eigenmaps(W, 1)


@pytest.mark.parametrize("n", [60, 200])
@pytest.mark.parametrize("normalized", [True, False])
def test_a_weak_link_does_not_spoil_the_later_coordinates(n, normalized):
    X = np.random.default_rng(0).normal(size=(n, 3))
    X[n // 2 :, 0] += 14
    W = Gaussian(0.5)(X)
    D = np.diag(W.sum(axis=1))
    values, vectors = linalg.eigh(D - W, D if normalized else None)
    found = graph_eigenmaps(W, 3, normalized=normalized)
    assert_allclose(found.eigenvalues, values[1:4], atol=1e-10)
    assert_allclose(abs(found.coordinates[:, 1:]), abs(vectors[:, 2:4]), atol=1e-8)


@pytest.mark.parametrize("scale", [1e-305, 3, 1e307])
def test_eigenmaps_follow_the_scale_of_the_weights(scale):
    W = scale * np.array(PATH, dtype=float)
    assert_allclose(graph_eigenmaps(W, 2, normalized=False).eigenvalues / scale, [1, 3])
    found = graph_eigenmaps(W, 2)
    assert_allclose(found.eigenvalues, [1, 2])
    assert_allclose(W.sum(axis=1) @ found.coordinates**2, 1)


@pytest.mark.parametrize("ridge", [1e-9, 1e-3, 1])
@pytest.mark.parametrize("d", [2, 3, 30])
def test_lle_finds_the_lowest_singular_vectors(d, ridge):
    X = np.random.default_rng(0).random((300, d))
    A = np.eye(300) - lle_weights(X, ridge=ridge).toarray()
    found = lle(X, 4, ridge=ridge)
    expected = np.linalg.svdvals(A)[::-1][1:5]
    assert_allclose(np.sqrt(found.eigenvalues), expected, rtol=1e-6, atol=1e-13)
    assert_allclose(found.coordinates.T @ found.coordinates, np.eye(4), atol=1e-10)
    assert_allclose(found.coordinates.sum(axis=0), 0, atol=1e-10)


@pytest.mark.parametrize("n", [497, 498, 520])
@pytest.mark.parametrize("normalized", [True, False])
def test_the_whole_spectrum_of_a_long_path(n, normalized):
    # The eigenvalues span just over five powers of ten, so a few are left for a second search.
    W = sparse.eye_array(n, k=1) + sparse.eye_array(n, k=-1)
    angles = np.pi * np.arange(1, n)
    expected = 1 - np.cos(angles / (n - 1)) if normalized else 2 - 2 * np.cos(angles / n)
    found = graph_eigenmaps(W, n - 1, normalized=normalized)
    assert_allclose(found.eigenvalues, expected, rtol=1e-9)


@pytest.mark.parametrize("weight", [1e-13, 1e-20])
@pytest.mark.parametrize("normalized", [True, False])
def test_heavy_loops_do_not_drown_the_edges(weight, normalized):
    # A narrow kernel's matrix is like this: 1 on the diagonal, and tiny elsewhere.
    n = 30
    W = np.eye(n) + weight * (np.eye(n, k=1) + np.eye(n, k=-1))
    angles = np.pi * np.arange(1, 4) / n
    waves = np.sqrt(2 / n) * np.cos(np.outer(np.arange(n) + 0.5, angles))
    found = graph_eigenmaps(W, 3, normalized=normalized)
    assert_allclose(found.eigenvalues, weight * (2 - 2 * np.cos(angles)), rtol=1e-9)
    assert_allclose(abs(found.coordinates), abs(waves), atol=1e-9)


def assert_lle_matches_the_svd(X, k, **options):
    A = np.eye(len(X)) - lle_weights(X, **options).toarray()
    found = lle(X, k, **options)
    expected = np.linalg.svdvals(A)[::-1][1 : k + 1]
    assert_allclose(np.sqrt(found.eigenvalues), expected, atol=1e-10)
    assert_allclose(found.coordinates.T @ found.coordinates, np.eye(k), atol=1e-10)


@pytest.mark.parametrize("n", [60, 300])
@pytest.mark.parametrize("ridge", [1e-14, 1e-10])
def test_lle_when_the_weights_rebuild_the_points_exactly(n, ridge):
    X = np.random.default_rng(0).random((n, 2))
    assert_lle_matches_the_svd(X, 5, neighbors=6, ridge=ridge)


def test_lle_when_zero_is_a_defective_eigenvalue():
    X = np.c_[[1, 2, 1, 0, 0, 1, 1, 1, 0, 2, 0], [0, 2, 0, 1, 1, 2, 1, 0, 0, 0, 1]]
    assert_lle_matches_the_svd(X, 4, neighbors=4, ridge=1e-14)


def test_many_copies_of_an_eigenvalue_do_not_stall_the_iteration():
    # The spectrum of a hypercube, whose j-th eigenvalue has (10 choose j) copies.
    cube = reduce(sparse.kronsum, [sparse.csr_array([[1.0, -1], [-1, 1]])] * 10)
    M = (np.eye(1024) - 1 / 1024) * 2 - cube.toarray() / 20
    found = iterate(lambda V: V @ M, np.full((1, 1024), 1 / 32), 14, 2, budget=450)
    assert found is not None
    assert_allclose(found[0], [1.9] * 10 + [1.8] * 4, rtol=1e-13)
