"""Gram matrices, kernel PCA and manifold embeddings, against scikit-learn."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import make_swiss_roll
from sklearn.decomposition import KernelPCA
from sklearn.manifold import Isomap, LocallyLinearEmbedding, SpectralEmbedding
from sklearn.metrics.pairwise import rbf_kernel

from benchmarks.race import Race, job
from hdlib._validation import Array
from hdlib.datasets import digits
from hdlib.kernels import Gaussian, isomap, kernel_pca, laplacian_eigenmaps, lle


def _cloud(n: int, d: int, dtype: str = "float64") -> Array:
    """Gaussian points with unequal axes, whose squared distances average 2."""
    axes = 1 / np.sqrt(np.arange(1, d + 1))
    X = np.random.default_rng(0).standard_normal((n, d)) * axes / np.linalg.norm(axes)
    return X.astype(dtype)


def _roll(n: int, d: int) -> Array:
    """A Swiss roll, rotated into d dimensions."""
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((d, 3)))[0]
    return make_swiss_roll(n, random_state=0)[0] @ rotation.T


def _jittered_digits(n: int) -> Array:
    """Real images, with a little noise so that no two libraries break a tie differently."""
    X = digits()[0][:n]
    return X + 1e-3 * np.random.default_rng(0).standard_normal(X.shape)


def _same_axes(ours: Array, theirs: Array) -> None:
    """Each column agrees up to sign and scale."""
    ours, theirs = (Y / np.linalg.norm(Y, axis=0) for Y in (ours, theirs))
    signs = np.sign(np.sum(ours * theirs, axis=0))
    assert np.linalg.norm(ours - signs * theirs, axis=0).max() < 1e-4


@job(
    "Gaussian Gram matrix",
    slider={"n": 600, "d": 2},
    large={"n": 7000, "d": 20},
    tenfold={"n": 22000, "d": 20},  # ten times the entries
    wide={"n": 2000, "d": 2000},
    float32={"n": 5000, "d": 20, "dtype": "float32"},
    narrow={"n": 4000, "d": 2, "gamma": 100.0},
)
def gaussian_gram(n: int, d: int, dtype: str = "float64", gamma: float = 0.5) -> Race:
    X = _cloud(n, d, dtype)

    def verify(ours: Array, theirs: Array) -> None:
        exact = np.exp(-gamma * cdist(X[:50], X, "sqeuclidean"))
        assert np.abs(ours[:50] - exact).max() <= max(np.abs(theirs[:50] - exact).max(), 1e-12)

    return Race(
        lambda: Gaussian(gamma)(X), {"scikit-learn": lambda: rbf_kernel(X, gamma=gamma)}, verify
    )


@job(
    "Kernel PCA",
    slider={"n": 500, "d": 2, "k": 2},
    large={"n": 5000, "d": 20, "k": 2},
    tenfold={"n": 16000, "d": 20, "k": 2},  # ten times the entries of K
    wide={"n": 2000, "d": 1000, "k": 2},
    many_components={"n": 3000, "d": 20, "k": 20},
)
def gaussian_kernel_pca(n: int, d: int, k: int) -> Race:
    X = _cloud(n, d)
    peer = KernelPCA(k, kernel="rbf", gamma=0.5, eigen_solver="arpack", random_state=0)
    return Race(
        lambda: kernel_pca(X, k, kernel=Gaussian(0.5)).coordinates,
        {"scikit-learn": partial(peer.fit_transform, X)},
        _same_axes,
    )


@job(
    "Isomap",
    slider={"n": 300},
    large={"n": 2000},
    tenfold={"n": 6300},  # ten times the distances
    wide={"n": 1000, "d": 200},
    many_neighbors={"n": 1000, "neighbors": 30},
    digits={"n": 1797, "neighbors": 15, "real": True},
)
def isomap_embedding(n: int, d: int = 3, neighbors: int = 10, real: bool = False) -> Race:
    X = _jittered_digits(n) if real else _roll(n, d)
    peer = Isomap(n_neighbors=neighbors, n_components=2)
    return Race(
        lambda: isomap(X, 2, neighbors=neighbors).coordinates,
        {"scikit-learn": partial(peer.fit_transform, X)},
        _same_axes,
    )


@job(
    "Locally linear embedding",
    slider={"n": 300},
    large={"n": 7000},
    tenfold={"n": 70000},
    wide={"n": 3000, "d": 200},
    many_neighbors={"n": 3000, "neighbors": 30},
    digits={"n": 1797, "neighbors": 15, "real": True},
)
def lle_embedding(n: int, d: int = 3, neighbors: int = 12, real: bool = False) -> Race:
    X = _jittered_digits(n) if real else _roll(n, d)
    peer = LocallyLinearEmbedding(n_neighbors=neighbors, n_components=2, random_state=0)
    return Race(
        lambda: lle(X, 2, neighbors=neighbors).coordinates,
        {"scikit-learn": partial(peer.fit_transform, X)},
        _same_axes,
    )


@job(
    "Laplacian eigenmaps",
    slider={"n": 500},
    large={"n": 20000},
    tenfold={"n": 200000},
    wide={"n": 3000, "d": 200},
    many_neighbors={"n": 8000, "neighbors": 30},
    digits={"n": 1797, "neighbors": 15, "real": True},
)
def eigenmaps_embedding(n: int, d: int = 3, neighbors: int = 10, real: bool = False) -> Race:
    X = _jittered_digits(n) if real else _roll(n, d)
    # scikit-learn counts each point as its own neighbour.
    peer = SpectralEmbedding(2, n_neighbors=neighbors + 1, random_state=0)
    return Race(
        lambda: laplacian_eigenmaps(X, 2, neighbors=neighbors).coordinates,
        {"scikit-learn": partial(peer.fit_transform, X)},
        _same_axes,
    )
