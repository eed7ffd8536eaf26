import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from mlexam.solvers import Undefined
from mlexam.solvers import gaussian_naive_bayes as nb
from tests.draws import floats


def test_the_person_example():
    """nb-gaussian-wikipedia: Wikipedia, Naive Bayes classifier. Its variances divide by n - 1."""
    first = [[6, 180, 12], [5.92, 190, 11], [5.58, 170, 12], [5.92, 165, 10]]
    second = [[5, 100, 6], [5.5, 150, 8], [5.42, 130, 7], [5.75, 150, 9]]
    model = nb.fit(first + second, [0] * 4 + [1] * 4, ddof=1)
    variances = np.array([[0.035033, 122.92, 0.91667], [0.097225, 558.33, 1.6667]])
    assert floats(model.means).tolist() == [[5.855, 176.25, 11.25], [5.4175, 132.5, 7.5]]
    assert floats(model.variances) == approx(variances, rel=3e-4)
    joint = np.exp(floats(nb.log_joint([6, 130, 8], model)))
    assert joint[0] == approx(6.1984e-9, rel=3e-4, abs=0)
    assert nb.predict([6, 130, 8], model) == 1


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, query = rng.normal(size=(11, 3)).round(2), rng.normal(size=3).round(2)
    y = list("abcabcabcaa")
    oracle, model = GaussianNB(var_smoothing=0).fit(X, y), nb.fit(X, y)
    assert floats(model.variances) == approx(oracle.var_)
    assert floats(nb.log_joint(query, model)) == approx(oracle.predict_joint_log_proba([query])[0])
    assert floats(nb.posterior(query, model)) == approx(oracle.predict_proba([query])[0])
    assert nb.predict(query, model) == oracle.predict([query])[0]


def test_a_distant_query_does_not_underflow():
    assert nb.predict([1000], nb.model([0.5, 0.5], [[0], [1]], [[1], [1]])) == 1


def test_a_tie_and_a_constant_feature_are_undefined():
    with pytest.raises(Undefined, match="tie"):
        nb.predict([1], nb.model([0.5, 0.5], [[0], [2]], [[3], [3]]))
    with pytest.raises(Undefined, match="variance"):
        nb.predict([1], nb.fit([[1], [1], [2], [4]], [0, 0, 1, 1]))


@pytest.mark.parametrize("seed", range(8))
def test_regression_agrees_with_a_numerical_search(seed):
    rng = np.random.default_rng(seed)
    (x, a, b), v = rng.normal(size=(3, 4)).round(2), rng.integers(1, 9, 4)

    def cost(y):
        return -norm.logpdf(x, a * y + b, np.sqrt(v)).sum()

    assert float(nb.regress(x, a, b, v)) == approx(minimize_scalar(cost).x, abs=1e-6)
    best = minimize_scalar(lambda y: cost(y) - norm.logpdf(y, 3, 2)).x
    assert float(nb.regress(x, a, b, v, prior=(3, 4))) == approx(best, abs=1e-6)
