from functools import partial

import numpy as np
import pytest
from pytest import approx

from mlexam.solvers import Undefined, gradient_descent, regression
from tests.draws import floats

X, Y = regression.design([1, 2, 3, 4]), [6, 5, 7, 10]


@pytest.mark.parametrize("seed", range(5))
def test_steps_and_their_limit_agree_with_numpy(seed):
    rng = np.random.default_rng(seed)
    A, y, start = rng.integers(-3, 4, (8, 3)), rng.integers(-9, 10, 8), rng.integers(-3, 4, 3)
    best = np.linalg.lstsq(A, y)[0]
    shrink = np.eye(3) - 0.05 * 2 / 8 * A.T @ A
    expected = [best + np.linalg.matrix_power(shrink, t) @ (start - best) for t in range(5)]
    gradient = partial(regression.gradient, A, y, scaling="mean")
    assert floats(gradient_descent.descend(gradient, start, 0.05, 4)) == approx(np.array(expected))
    assert gradient_descent.fit(A, y, start, 0.05, scaling="mean") == approx(best)


def test_a_descent_that_does_not_converge_says_so():
    with pytest.raises(Undefined, match="diverges"):
        gradient_descent.fit(X, Y, [0, 0], 0.1)
    with pytest.raises(Undefined, match="after 10 steps"):
        gradient_descent.fit(X, Y, [0, 0], 0.01, max_steps=10)


@pytest.mark.parametrize(
    ("rate", "fate"),
    [(0.1, "approaches"), (0.25, "lands"), (0.4, "overshoots"), (0.5, "cycles"), (0.6, "diverges")],
)
def test_behaviour_on_a_parabola(rate, fate):
    factor = gradient_descent.contraction(4, rate)
    assert gradient_descent.descend(lambda t: [4 * t[0]], [1], rate, 3)[-1] == [factor**3]
    assert gradient_descent.behaviour(factor) == fate
    assert (abs(factor) < 1) == (rate < gradient_descent.critical_rate(4))


def test_malformed_input_is_refused():
    with pytest.raises(ValueError, match="learning rate"):
        gradient_descent.step([1], [1], 0)
    with pytest.raises(ValueError, match="2 weights, but 1"):
        gradient_descent.step([1, 2], [1], 1)
