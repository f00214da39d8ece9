import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

from hdlib.geometry import distortion, random_projection

kinds = pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])


def by_definition(X, Y):
    before, after = pdist(X), pdist(Y)
    return np.abs(after[before > 0] / before[before > 0] - 1).max()


@pytest.fixture
def pair():
    X = np.random.default_rng(0).standard_normal((40, 30))
    return X, random_projection(X, 20, rng=0)


@kinds
@pytest.mark.parametrize(("i", "j"), [(0, 1), (3, 1099), (1050, 1060)])
@pytest.mark.parametrize("d", [3, 101])
def test_the_worst_pair_is_found_in_any_tile(kind, i, j, d):
    X = np.zeros((1100, d))
    X[:, :3] = np.random.default_rng(0).standard_normal((1100, 3))
    X[j] = X[i] + 1e-9
    Y = X.copy()
    Y[j] = X[i] + 4e-9
    assert distortion(kind(X), Y) == pytest.approx(by_definition(X, Y), rel=1e-9)


def test_stretching_and_shrinking_both_count(pair):
    X, _ = pair
    assert distortion(X, 1.25 * X) == pytest.approx(0.25)
    assert distortion(X, 0.25 * X) == pytest.approx(0.75)
    assert distortion(X, 0 * X) == 1
    assert distortion(X, X * 1e200) == pytest.approx(1e200)


@kinds
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e7), (1e-200, 0), (1e200, 0)])
def test_scale_and_offset_do_not_matter(pair, kind, scale, offset):
    X, Y = pair
    moved = distortion(kind(X * scale + offset), kind(Y * scale - offset))
    assert moved == pytest.approx(by_definition(X, Y), rel=1e-7)


@kinds
def test_duplicates_and_order_do_not_matter(pair, kind):
    X, Y = pair
    rows = np.random.default_rng(0).permutation(np.tile(np.arange(40), 3))
    again = random_projection(X[rows], 20, rng=0)
    assert distortion(kind(X[rows]), again) == pytest.approx(by_definition(X, Y))
    assert distortion(kind(np.zeros((3, 2))), np.zeros((3, 1))) == 0


def test_bad_input_is_refused(pair):
    X, Y = pair
    with pytest.raises(ValueError, match="one row for each"):
        distortion(X, Y[1:])
    with pytest.raises(ValueError, match="Y contains NaN"):
        distortion(X, Y * np.nan)


@pytest.mark.parametrize("noise", [0, 1e-9, 1e-7, 1e-5, 1e-3])
@pytest.mark.parametrize("d", [5, 300])
def test_changes_too_small_for_single_precision_are_measured(noise, d):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((450, d))
    Y = X + noise * rng.standard_normal(X.shape)
    assert distortion(X, Y) == pytest.approx(by_definition(X, Y), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_clusters_outliers_and_repeats(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(2, 500), rng.integers(1, 60)
    X = rng.standard_normal((n, d)) + rng.choice([0, 3, 1e6]) * rng.integers(2, size=(n, 1))
    X[0] *= rng.choice([1, 1e3])
    X[-1] = X[n // 2 - 1] + rng.choice([0, 1e-6, 1e-2]) * (n > 2) + (n == 2)
    Y = random_projection(X, 8, rng=seed)
    assert distortion(X, Y) == pytest.approx(by_definition(X, Y), rel=1e-9)
