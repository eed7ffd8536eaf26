import numpy as np
import pytest
from pytest import approx
from sklearn.decomposition import PCA
from sklearn.metrics import roc_curve

from mlexam.solvers import Undefined, pca
from tests.draws import floats


def test_the_tutorial_data():
    """pca-lindsay-smith: L. Smith, A tutorial on Principal Components Analysis (2002).

    Its first component has the other sign.
    """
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
    with pytest.raises(Undefined, match="repeated"):
        pca.fit([(1, 0), (-1, 0), (0, 1), (0, -1)])


def test_a_tie_among_the_dropped_components_does_no_harm():
    assert pca.eigen([[5, 0, 0], [0, 1, 0], [0, 0, 1]], k=1) == ([5], [[1, 0, 0]])


def test_fewer_points_than_dimensions_give_the_components_that_have_variance():
    X = np.random.default_rng(0).integers(-9, 10, (3, 6))
    assert pca.fit(X, ddof=1).variances == approx(PCA(2).fit(X).explained_variance_)


def test_one_zero_eigenvalue_is_kept():
    assert pca.fit([(0, 0), (1, 2), (2, 4)], ddof=1).variances == [approx(5), 0]


@pytest.mark.parametrize("seed", range(5))
def test_reconstruction_agrees_with_scikit_learn(seed):
    X = np.random.default_rng(seed).integers(-9, 10, (10, 4))
    model, found = PCA(2).fit(X), pca.fit(X, k=2)
    z = pca.scores(X[0], found.directions, found.mean)
    rebuilt = pca.reconstruct(z, found.directions, found.mean)
    assert floats(rebuilt) == approx(model.inverse_transform(model.transform(X))[0])
    kept = pca.variance_kept(pca.fit(X).variances, 2)
    assert float(kept) == approx(model.explained_variance_ratio_.sum())


def test_a_score_takes_the_sign_of_its_direction():
    assert pca.scores([3, 4], [[-3, -4]], [0, 0]) == [-5]


@pytest.mark.parametrize("seed", range(20))
def test_threshold_errors_agree_with_the_roc_curve(seed):
    z, y = np.random.default_rng(seed).integers(0, 6, 8), [0] * 3 + [1] * 5
    false, true, _ = roc_curve(y, z)
    errors = 3 * false + 5 * (1 - true)
    assert pca.threshold_errors(z, y) == approx(min(*errors, *(8 - errors)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pca.fit([(1, 2), (3,)]), "coordinates|length"),
        (lambda: pca.first_component([(1, 2, 3), (3, 1, 0)]), "two dimensions"),
        (lambda: pca.eigen([[1, 2], [3, 4]]), "not symmetric"),
        (lambda: pca.fit([(1, 2), (3, 5)], k=3), "3 of 2"),
    ],
)
def test_malformed_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
