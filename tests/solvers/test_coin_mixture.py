import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.stats import binom

from mlexam.solvers import Undefined, coin_mixture
from mlexam.solvers.coin_mixture import coins
from tests.draws import floats


def test_the_two_coins():
    """em-two-coins: Do and Batzoglou, What is the expectation maximization algorithm? (2008)."""
    sets, start = [(h, 10 - h) for h in (5, 9, 8, 4, 7)], coins([0.6, 0.5])
    r = coin_mixture.e_step(sets, start)
    assert floats(r)[:, 0] == approx([0.45, 0.80, 0.73, 0.35, 0.65], abs=0.005)
    first = floats(coin_mixture.m_step(sets, r, start.weights).biases)
    assert first == approx([0.71, 0.58], abs=0.005)
    assert floats(coin_mixture.fit(sets, start, steps=1).biases) == approx(first)
    tenth = coin_mixture.fit(sets, start, steps=10)
    assert floats(tenth.biases) == approx([0.797, 0.52], abs=0.0005)
    assert tenth.weights == start.weights


@pytest.mark.parametrize("seed", range(3))
def test_fit_reaches_the_maximum_that_scipy_finds(seed):
    rng = np.random.default_rng(seed)
    tosses = rng.integers(8, 15, 12)
    heads = rng.binomial(tosses, [0.25] * 5 + [0.8] * 7)

    def loss(p):
        return -np.log(binom.pmf(heads[:, None], tosses[:, None], p[:2]) @ [p[2], 1 - p[2]]).sum()

    best = minimize(loss, [0.3, 0.7, 0.5], bounds=[(0.01, 0.99)] * 3, tol=1e-12)
    sets = np.column_stack([heads, tosses - heads])
    found = coin_mixture.fit(sets, coins([0.3, 0.7]), learn_weights=True)
    assert floats([*found.biases, found.weights[0]]) == approx(best.x, abs=1e-5)
    assert float(coin_mixture.log_likelihood(sets, found)) == approx(-best.fun)


def test_a_coin_may_become_certain():
    found = coin_mixture.fit([(9, 0), (0, 9)], coins([0.6, 0.4]))
    assert floats(found.biases) == approx([1, 0])


def test_impossible_data_are_undefined():
    for solve in (coin_mixture.e_step, coin_mixture.fit, coin_mixture.log_likelihood):
        with pytest.raises(Undefined):
            solve([(1, 1)], coins([0, 1]))


def test_malformed_input_is_named():
    with pytest.raises(ValueError, match="between 0 and 1"):
        coins([60, 50])
    with pytest.raises(ValueError, match="heads, tails"):
        coin_mixture.e_step([(1, 0, 1)], coins([0.6, 0.5]))
