import numpy as np
import pytest
from scipy import sparse

from hdlib.online import Stump, StumpSearch


@pytest.mark.parametrize("seed", range(20))
def test_the_best_stump_matches_brute_force_on_repeated_values(seed):
    rng = np.random.default_rng(seed)
    X, y, w = rng.integers(4, size=(15, 3)), np.resize([1, -1], 15), rng.random(15)
    errors = [
        min(w @ (Stump(f, cut, sign)(X) != y) for cut in range(4) for sign in (1, -1))
        for f in range(3)
    ]
    search = StumpSearch(X, y)
    assert w @ (search.best(w)(X) != y) == pytest.approx(min(errors))


@pytest.mark.parametrize("pair", [(1 + 2.0**-52, 1 + 2.0**-51), (1e308, 1.7e308), (0, 5e-324)])
def test_a_threshold_separates_extreme_neighbours(pair):
    X = np.array(pair)[:, None]
    assert StumpSearch(X, [0, 1]).best([1, 1])(X).tolist() == [-1, 1]


def test_a_constant_feature_gives_the_heavier_class():
    assert StumpSearch([[2], [2]], [0, 1]).best([1, 3])([[-9], [9]]).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Stump(0, np.nan, 1), "threshold"),
        (lambda: Stump(0, 0.5, 0), "sign"),
        (lambda: Stump(-1, 0.5, 1), "feature"),
        (lambda: Stump(0, 0.5, 1)([[1], [1, 2]]), "ragged"),
        (lambda: Stump(0, 0.5, 1)(sparse.eye_array(2)), "sparse"),
        (lambda: Stump(2, 0.5, 1)(np.eye(2)), "column 2"),
    ],
)
def test_bad_stumps_and_rows_are_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_bad_weights_are_refused():
    with pytest.raises(ValueError, match="non-negative"):
        StumpSearch([[1], [2]], [0, 1]).best([0, 0])
