import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.stats import norm

from mlexam.solvers import Undefined, annotators
from tests.draws import floats


def flat(model):
    return floats([*model.means, model.variance, model.prior])


@pytest.mark.parametrize("seed", range(3))
def test_fit_reaches_the_maximum_that_scipy_finds(seed):
    rng = np.random.default_rng(seed)
    scores = np.vstack([rng.normal([3, 7, 5], 0.7, (5, 3)), rng.uniform(0, 10, (3, 3))]).round(1)

    def loss(p):
        good = norm.pdf(scores, p[:3], p[3] ** 0.5).prod(axis=1)
        return -np.log(p[4] * good + (1 - p[4]) / 1000).sum()

    bounds = [(0, 10)] * 3 + [(0.05, 9), (0.01, 0.99)]
    best = minimize(loss, [3, 7, 5, 1, 0.5], bounds=bounds, tol=1e-13)
    found = annotators.fit(scores, annotators.model([3, 7, 5], 1, 0.5, width=10))
    assert flat(found) == approx(best.x, abs=1e-4)
    assert float(annotators.log_likelihood(scores, found)) == approx(-best.fun)


def test_one_round_of_fit_is_the_exact_round():
    scores, start = [[4, 7], [5, 9], [1, 6]], annotators.model([4, 8], 2, 0.7, width=10)
    exact = annotators.m_step(scores, annotators.e_step(scores, start), width=10)
    assert flat(annotators.fit(scores, start, steps=1)) == approx(flat(exact))


def test_trusting_one_annotator_alone_is_undefined():
    with pytest.raises(Undefined, match="collapsed"):
        annotators.fit([[4, 7], [9, 1]], annotators.model([4, 7], 1, 0.5, width=10))


def test_a_missing_score_is_named():
    with pytest.raises(ValueError, match="each item"):
        annotators.e_step([[4, 7, 1], [9, 1, 1]], annotators.model([4, 7], 1, 0.5, width=10))
