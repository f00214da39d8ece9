"""Random projections and their distortion, against scikit-learn and SciPy."""

import math
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.metrics import euclidean_distances
from sklearn.random_projection import GaussianRandomProjection, SparseRandomProjection

from benchmarks.race import Race, job
from hdlib.datasets import digits
from hdlib.geometry import distortion, random_projection, sparse_projection


def points(n: int, d: int, kind: str) -> Any:
    rng = np.random.default_rng(0)
    if kind == "digits":
        return digits()[0][:n, :d]
    if kind == "sparse":
        return sparse.random_array((n, d), density=50 / d, format="csr", rng=rng)
    return rng.standard_normal((n, d), dtype=np.float32 if kind == "float32" else np.float64)


def projection_race(X: Any, k: int, ours: Any, peer: Any) -> Race:
    def typical_error(Y: Any) -> float:
        before = euclidean_distances(X[:200])[np.triu_indices(min(200, X.shape[0]), 1)]
        return float(np.sqrt(np.mean((pdist(Y[:200]) / before - 1) ** 2)))

    def verify(mine: Any, theirs: Any) -> None:
        assert mine.shape == theirs.shape
        # Two random maps differ by chance; a Gaussian one changes a distance by about 1/√(2k).
        assert typical_error(mine) <= 1.15 * min(typical_error(theirs), 1 / math.sqrt(2 * k))

    return Race(lambda: ours(X, k, rng=1), {"scikit-learn": lambda: peer.fit_transform(X)}, verify)


PROJECTION_CASES: dict[str, dict[str, Any]] = {
    "slider": {"n": 200, "d": 1000, "k": 100},
    "large": {"n": 3000, "d": 5000, "k": 500},
    "tenfold": {"n": 30_000, "d": 5000, "k": 500},
    "tall": {"n": 100_000, "d": 300, "k": 50},
    "float32": {"n": 3000, "d": 5000, "k": 500, "kind": "float32"},
    "sparse": {"n": 10_000, "d": 50_000, "k": 400, "kind": "sparse"},
}


@job("Gaussian projection", **PROJECTION_CASES)
def gaussian(n: int, d: int, k: int, kind: str = "dense") -> Race:
    peer = GaussianRandomProjection(k, random_state=1)
    return projection_race(points(n, d, kind), k, random_projection, peer)


@job("Sparse projection", **PROJECTION_CASES)
def sparse_signs(n: int, d: int, k: int, kind: str = "dense") -> Race:
    # The same number of nonzero entries as ours. The peer's default, 1/√d of them, is less
    # accurate on sparse data.
    density = math.ceil(math.sqrt(k)) / k
    peer = SparseRandomProjection(k, density=density, dense_output=True, random_state=1)
    return projection_race(points(n, d, kind), k, sparse_projection, peer)


@job(
    "Distortion",
    slider={"n": 200, "d": 1000, "k": 100},
    large={"n": 3000, "d": 1000, "k": 200},
    tenfold={"n": 9500, "d": 1000, "k": 200},  # ten times the pairs
    tall={"n": 5000, "d": 30, "k": 10},
    wide={"n": 500, "d": 20_000, "k": 500},
    sparse={"n": 3000, "d": 50_000, "k": 200, "kind": "sparse"},
    digits={"n": 1797, "d": 64, "k": 20, "kind": "digits"},
)
def worst_distortion(n: int, d: int, k: int, kind: str = "dense") -> Race:
    X = points(n, d, kind)
    Y = random_projection(X, k, rng=1)

    def with_scikit_learn() -> float:
        before, after = euclidean_distances(X), euclidean_distances(Y)
        np.fill_diagonal(before, 1)
        np.fill_diagonal(after, 1)
        after /= before
        return float(max(after.max() - 1, 1 - after.min()))

    def verify(mine: float, theirs: float) -> None:
        assert abs(mine - theirs) <= 1e-9

    peers = {"scikit-learn": with_scikit_learn}
    if kind != "sparse":
        peers["scipy"] = lambda: float(np.abs(pdist(Y) / pdist(X) - 1).max())
    return Race(lambda: distortion(X, Y), peers, verify)
