import numpy as np
from pytest import approx
from sklearn.decomposition import PCA

from tests.draws import draws


def test_keys_agree_with_scikit_learn():
    for given, keys in draws("pca-components", 60):
        model, n = PCA().fit(given.points), len(given.points)
        rescale = (n - 1) / n if given.divisor == "n" else 1
        direction = keys["direction"] / np.linalg.norm(keys["direction"])
        assert keys["mean"] == approx(model.mean_)
        assert keys["covariance"] == approx(model.get_covariance() * rescale)
        assert keys["eigenvalue"] == approx(model.explained_variance_[0] * rescale)
        assert abs(direction @ model.components_[0]) == approx(1)
