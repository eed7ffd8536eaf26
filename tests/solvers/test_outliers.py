import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import seuclidean
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from mlexam.solvers import Undefined, outliers
from tests.draws import floats


@pytest.mark.parametrize("seed", range(4))
def test_scores_agree_with_scipy_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, k = rng.integers(0, 6, (7, 3)), 1 + seed % 2
    spread = rng.integers(1, 5, 3)
    found = outliers.standardised_distance(X[0], X[1], spread)
    assert float(found) == approx(seuclidean(X[0], X[1], spread**2) ** 2)

    distances, _ = NearestNeighbors(n_neighbors=k + 1).fit(X).kneighbors()
    assert floats(outliers.neighbour_scores(X, k + 1)) == approx(distances.mean(axis=1))

    model = PCA(k).fit(X)
    errors = ((X - model.inverse_transform(model.transform(X))) ** 2).sum(axis=1)
    skewed = np.cumsum(3 * model.components_, axis=0)
    assert floats([outliers.reconstruction_error(x, model.mean_, skewed) for x in X]) == approx(
        errors
    )


def test_undefined_scores():
    with pytest.raises(Undefined, match="standard deviation"):
        outliers.standardised_distance([1], [0], [0])
    with pytest.raises(Undefined, match="2 neighbours"):
        outliers.neighbour_scores([[0], [1]], 2)
    with pytest.raises(Undefined, match="singular"):
        outliers.reconstruction_error([1, 2], [0, 0], [[1, 1], [2, 2]])
