import numpy as np
import pytest
from pytest import approx
from sklearn.decomposition import PCA

from mlexam.solvers import Undefined, pca
from tests.draws import floats


def test_the_tutorial_data():
    """L. Smith, A tutorial on Principal Components Analysis (2002), whose sign is the other one."""
    x = [2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2.0, 1.0, 1.5, 1.1]
    y = [2.4, 0.7, 2.9, 2.2, 3.0, 2.7, 1.6, 1.1, 1.6, 0.9]
    X = list(zip(x, y, strict=True))
    C = pca.covariance(X, ddof=1)
    assert floats(C).ravel() == approx([0.61655556, 0.61544444, 0.61544444, 0.71655556], abs=1e-7)
    assert floats(pca.eigenvalues(C)) == approx([1.28402771, 0.0490834], abs=1e-7)
    assert floats(pca.first_component(X)) == approx([0.6778734, 0.73517866], abs=1e-7)
    assert floats(pca.fit(X).scores)[:2, 0] == approx([0.82797019, -1.77758033], abs=1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_fit_agrees_with_scikit_learn_up_to_sign(seed):
    X = np.random.default_rng(seed).integers(-9, 10, (10, 4))
    model, found = PCA().fit(X), pca.fit(X, ddof=1)
    assert found.variances == approx(model.explained_variance_)
    assert np.abs(found.scores) == approx(np.abs(model.transform(X)))


def test_a_round_cloud_has_no_first_component():
    with pytest.raises(Undefined):
        pca.first_component([(1, 0), (-1, 0), (0, 1), (0, -1)])
