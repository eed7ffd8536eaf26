import numpy as np
import pytest
from pytest import approx
from sklearn.mixture import GaussianMixture

from mlexam.solvers import Undefined, gaussian_mixture
from tests.draws import floats


@pytest.mark.parametrize("seed", range(3))
def test_fit_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x = np.concatenate([rng.normal(0, 1, 6), rng.normal(7, 1.5, 8)]).round(2)
    model = GaussianMixture(
        2,
        tol=1e-14,
        reg_covar=0,
        max_iter=1000,
        weights_init=[0.5, 0.5],
        means_init=[[1], [5]],
        precisions_init=[[[0.25]], [[0.25]]],
    ).fit(x[:, None])
    found = gaussian_mixture.fit(x, gaussian_mixture.mixture([0.5, 0.5], [1, 5], [4, 4]))
    expected = [model.weights_, model.means_.ravel(), model.covariances_.ravel()]
    assert floats(list(found)) == approx(np.array(expected), abs=1e-5)
    assert float(gaussian_mixture.log_likelihood(x, found)) == approx(14 * model.score(x[:, None]))


def test_a_collapsing_component_is_undefined():
    with pytest.raises(Undefined, match="collapsed"):
        gaussian_mixture.fit([0, 10, 11, 13], gaussian_mixture.mixture([0.5] * 2, [0, 11], [1, 1]))


def test_one_round_of_fit_is_the_exact_round():
    x, start = [0, 1, 4, 6], gaussian_mixture.mixture([0.3, 0.7], [1, 4], [2, 3])
    exact = gaussian_mixture.m_step(x, gaussian_mixture.e_step(x, start))
    assert floats(list(gaussian_mixture.fit(x, start, steps=1))) == approx(floats(list(exact)))


def test_a_far_start_does_not_underflow():
    start = gaussian_mixture.mixture([0.5, 0.5], [0, 1000], [1, 1])
    assert floats(gaussian_mixture.fit([100, 102, 900, 904], start).means) == approx([101, 902])


def test_running_out_of_steps_is_undefined():
    start = gaussian_mixture.mixture([0.5, 0.5], [1, 4], [2, 3])
    with pytest.raises(Undefined, match="not converged"):
        gaussian_mixture.fit([0, 1, 4, 6], start, max_steps=2)


def test_weights_must_add_up_to_one():
    with pytest.raises(ValueError, match="add up"):
        gaussian_mixture.mixture([0.5, 0.7], [1, 4], [2, 3])
