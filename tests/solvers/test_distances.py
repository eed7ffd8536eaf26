import numpy as np
import pytest
from pytest import approx
from scipy.spatial import distance

from mlexam.solvers import Undefined, distances

ORACLES = {
    distances.manhattan: distance.cityblock,
    distances.squared_euclidean: distance.sqeuclidean,
    distances.euclidean: distance.euclidean,
    distances.cosine: distance.cosine,
}


def test_the_cosine_distance_in_the_scipy_docs():
    """cosine-scipy-doc: SciPy's docs for spatial.distance.cosine."""
    u, v = [1, 1, 0], [0, 1, 0]
    assert float(distances.cosine(u, v)) == approx(0.2928932188, abs=1e-9)
    assert float(distances.cosine_similarity(u, v)) == approx(0.7071067812, abs=1e-9)


@pytest.mark.parametrize("metric", ORACLES)
def test_agrees_with_scipy(metric):
    for u, v in np.random.default_rng(0).normal(size=(10, 2, 4)).round(2):
        assert float(metric(u, v)) == approx(ORACLES[metric](u, v))


@pytest.mark.parametrize("metric", ORACLES)
def test_points_must_be_the_same_length(metric):
    with pytest.raises(ValueError, match="differ in length: 2 and 3"):
        metric([1, 2], [1, 2, 3])


def test_the_zero_vector_has_no_angle():
    with pytest.raises(Undefined):
        distances.cosine([0, 0], [1, 2])
