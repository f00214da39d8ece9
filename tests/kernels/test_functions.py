import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from hdlib.kernels import Gaussian, Laplace, Linear, Polynomial, fit_kernel_ridge, kernel_pca

DEFINITIONS = [
    (Linear(), lambda X, Z: X @ Z.T),
    (Polynomial(1), lambda X, Z: 1 + X @ Z.T),
    (Polynomial(6), lambda X, Z: (1 + X @ Z.T) ** 6),
    (Gaussian(0.3), lambda X, Z: np.exp(-0.3 * cdist(X, Z, "sqeuclidean"))),
    (Gaussian(1e4), lambda X, Z: np.exp(-1e4 * cdist(X, Z, "sqeuclidean"))),
    (Laplace(0.7), lambda X, Z: np.exp(-0.7 * cdist(X, Z))),
]
KERNELS = [Linear(), Polynomial(3), Gaussian(0.3), Laplace(0.7)]


@pytest.fixture
def X():
    return np.random.default_rng(0).standard_normal((300, 3))


@pytest.mark.parametrize(("kernel", "definition"), DEFINITIONS)
def test_matches_the_definition(kernel, definition, X):
    Z = X[:40] + 1e-3
    assert_allclose(kernel(X), definition(X, X), rtol=1e-11, atol=1e-13)
    assert_allclose(kernel(X, Z), definition(X, Z), rtol=1e-11, atol=1e-13)
    assert_allclose(kernel.diagonal(X), definition(X, X).diagonal(), rtol=1e-13)


@pytest.mark.parametrize("kernel", KERNELS)
def test_gram_matrix_is_symmetric_and_psd(kernel, X):
    K = kernel(X)
    assert_array_equal(K, K.T)
    assert np.linalg.eigvalsh(K)[0] > -1e-12 * np.trace(K)


@pytest.mark.parametrize("kernel", KERNELS)
def test_ordinary_input(kernel):
    X = np.array([[200, 100], [199, 101], [0, 3]])
    frozen = X.astype(float)
    frozen.flags.writeable = False
    for variant in (X.tolist(), X.astype(np.uint8), X.astype(np.float32), pd.DataFrame(X)):
        assert_allclose(kernel(variant), kernel(frozen), rtol=1e-12)


@pytest.mark.parametrize("kernel", [Gaussian(0.3), Laplace(0.7)])
def test_far_from_the_origin(kernel, X):
    X = (X + 1e7) - 1e7
    assert_allclose(kernel(X + 1e7), kernel(X), atol=1e-13)
    two_clusters = np.vstack([X, X + 1e7])
    assert_allclose(kernel(two_clusters)[300:, 300:], kernel(X), atol=1e-13)
    assert_allclose(kernel(X, two_clusters)[:, :300], kernel(X), atol=1e-13)


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_extreme_scales(scale, X):
    assert_allclose(Gaussian(scale**-2)(scale * X), Gaussian(1)(X), atol=1e-13)
    assert_allclose(Laplace(scale**-2)(scale**2 * X), Laplace(1)(X), atol=1e-12)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Gaussian(0), ValueError, "gamma"),
        (lambda: Laplace(np.nan), ValueError, "gamma"),
        (lambda: Polynomial(1.5), ValueError, "degree"),
        (lambda: Linear()([[np.nan]]), ValueError, "X contains NaN"),
        (lambda: Linear()([[1, 2]], [[1]]), ValueError, "Z must have 2 columns"),
        (lambda: Linear()([[1e200]]), ValueError, "overflows"),
        (lambda: Polynomial(400)([[10]]), ValueError, "overflows"),
        (lambda: Gaussian(1)(np.zeros((10**6, 1))), ValueError, "GiB"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("kernel", "error", "message"),
    [
        ("rbf", TypeError, "kernel must be"),
        (Gaussian, TypeError, "kernel must be"),
        (lambda X, Z: np.sum(X * Z), ValueError, "shape"),
        (lambda X, Z: X @ Z.T * np.nan, ValueError, "NaN"),
        (lambda X, Z: X @ Z.T + X, ValueError, "not symmetric"),
        (lambda X, Z: np.tanh(X @ Z.T), ValueError, "not positive semidefinite"),
    ],
)
def test_a_readers_kernel_is_checked(kernel, error, message):
    with pytest.raises(error, match=message):
        kernel_pca([[1], [2]], 1, kernel=kernel)


def test_a_readers_kernel_may_have_round_off_and_keep_its_array(X):
    stored = (X @ X.T).astype(np.float32).astype(float)
    before = stored.copy()
    fit = fit_kernel_ridge(X, X[:, 0], lam=1, kernel=lambda X, Z: stored)
    assert_allclose(fit.alpha, np.linalg.solve(stored + np.eye(300), X[:, 0]), atol=1e-10)
    assert_array_equal(stored, before)


def test_gaussian_gram_of_long_rows():
    X = np.random.default_rng(0).standard_normal((30, 400)) + 1e3
    K = Gaussian(1e-3)(X)
    assert_allclose(K, np.exp(-1e-3 * cdist(X, X, "sqeuclidean")), rtol=1e-12)
    assert (K == K.T).all()
