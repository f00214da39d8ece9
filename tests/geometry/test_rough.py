import numpy as np
import pytest
from scipy.spatial.distance import cdist

from hdlib.geometry._rough import roughen


@pytest.mark.parametrize("d", [1, 3, 64, 5000])
@pytest.mark.parametrize("offset", [0, 0.5, 1e7])
@pytest.mark.parametrize("draw", ["standard_normal", "standard_cauchy", "random"])
def test_the_error_bound_holds(d, offset, draw):
    X = getattr(np.random.default_rng(0), draw)((60, d)) / 10 + offset
    rough, everything = roughen(X), slice(None)
    error = np.abs(rough.tile(everything, everything) - cdist(X, X, "sqeuclidean") / 2)
    assert 0 < error.max() <= rough.error


@pytest.mark.parametrize("scale", [0, 1e-30, 1e30, 1e300])
def test_declines_what_single_precision_cannot_hold(scale):
    assert roughen(scale * np.eye(3)) is None
