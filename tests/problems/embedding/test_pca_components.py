import numpy as np
from pytest import approx
from sklearn.decomposition import PCA

from mlexam.checker.students import Sitting
from mlexam.families import drawing, registry
from tests.draws import also_decimal


def test_keys_agree_with_scikit_learn():
    for given, keys in also_decimal("pca-components", 200):
        model, n = PCA().fit(given.points), len(given.points)
        rescale = (n - 1) / n if given.divisor == "n" else 1
        direction = keys["direction"] / np.linalg.norm(keys["direction"])
        assert keys["mean"] == approx(model.mean_)
        assert keys["covariance"] == approx(model.get_covariance() * rescale)
        assert keys["eigenvalue"] == approx(model.explained_variance_[0] * rescale)
        assert abs(direction @ model.components_[0]) == approx(1)


def test_the_true_eigenvector_of_a_wrong_matrix_is_carried_past_a_wrong_eigenvalue():
    family = registry.load("pca-components")
    sitting = Sitting(family, drawing.sample(family, 0))
    marks = sitting.mark(["", "[[10, 3], [3, 2]]", "14", "(3, 1)"])
    assert marks[-1].verdict == "carried"
