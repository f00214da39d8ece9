import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import KernelPCA

from hdlib.kernels import Gaussian, Laplace, Linear, Polynomial, kernel_pca


def cloud(n, seed=0):
    return np.random.default_rng(seed).standard_normal((n, 3)) * [1.5, 1, 0.5]


@pytest.mark.parametrize("n", [40, 300])
@pytest.mark.parametrize(
    ("kernel", "options"),
    [
        (Linear(), {"kernel": "linear"}),
        (Gaussian(0.3), {"kernel": "rbf", "gamma": 0.3}),
        (Polynomial(2), {"kernel": "poly", "degree": 2, "gamma": 1}),
        (lambda X, Z: (X @ Z.T) ** 2, {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 0}),
    ],
)
def test_agrees_with_scikit_learn(kernel, options, n):
    X, Z = cloud(n), cloud(10, seed=1) + 1
    ours, peer = kernel_pca(X, 3, kernel=kernel), KernelPCA(3, eigen_solver="dense", **options)
    assert_allclose(ours.coordinates, peer.fit_transform(X), atol=1e-7)
    assert_allclose(ours.transform(Z), peer.transform(Z), atol=1e-7)
    assert_allclose(ours.transform(X), ours.coordinates, atol=1e-7)


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.3), Laplace(0.3)])
def test_invariant_to_translation_and_row_order(kernel):
    X, order = cloud(200), np.random.default_rng(1).permutation(200)
    moved = kernel_pca(X[order] + 1e7, 2, kernel=kernel).coordinates
    assert_allclose(moved, kernel_pca(X, 2, kernel=kernel).coordinates[order], atol=1e-7)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_linear_scores_scale_with_the_data(scale):
    X = cloud(200)
    assert_allclose(kernel_pca(scale * X, 2).coordinates / scale, kernel_pca(X, 2).coordinates)


@pytest.mark.parametrize("n", [30, 300])
def test_scores_beyond_the_rank_are_zero(n):
    pca = kernel_pca(cloud(n), 5)
    assert_array_equal(pca.coordinates[:, 3:], 0)
    assert_array_equal(pca.transform(cloud(4, seed=1))[:, 3:], 0)


@pytest.mark.parametrize("gamma", [0.5, 3, 1e3])
def test_finds_every_copy_of_a_repeated_eigenvalue(gamma):
    cube = np.array(list(itertools.product([0, 1], repeat=8)))
    q = np.exp(-gamma)
    expected = [(1 + q) ** 7 * (1 - q)] * 8 + [(1 + q) ** 6 * (1 - q) ** 2]
    pca = kernel_pca(cube, 9, kernel=Gaussian(gamma))
    assert_allclose(pca.coordinates.T @ pca.coordinates, np.diag(expected), atol=1e-8)


@pytest.mark.parametrize(
    ("X", "k", "kernel", "message"),
    [
        (cloud(5), 6, Linear(), "k must be at most 5"),
        (np.ones((200, 2)), 1, Linear(), "coincide"),
        (np.ones((200, 2)), 1, Gaussian(1), "coincide"),
        (cloud(50) + 1e7, 1, lambda X, Z: X @ Z.T, "round-off"),
        (cloud(200) * 1e153, 1, Linear(), "overflow"),
        (np.zeros((10**6, 1)), 1, Gaussian(1), "GiB"),
    ],
)
def test_refusals(X, k, kernel, message):
    with pytest.raises(ValueError, match=message):
        kernel_pca(X, k, kernel=kernel)


@pytest.mark.parametrize("k", [1, 3, 9])
def test_a_matrix_read_by_halves_agrees_with_lapack(k):
    X = cloud(1100)
    K = Gaussian(0.3)(X)
    K = K - K.mean(axis=0) - K.mean(axis=1, keepdims=True) + K.mean()
    pca = kernel_pca(X, k, kernel=Gaussian(0.3))
    assert_allclose(pca.eigenvalues, np.linalg.eigvalsh(K)[::-1][:k], rtol=1e-12)
    assert_allclose(K @ pca.coordinates, pca.coordinates * pca.eigenvalues, atol=1e-8)
