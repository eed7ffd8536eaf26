import numpy as np
import pytest
from pytest import approx
from sympy import Rational

from mlexam.solvers import Undefined, metrics, regression
from tests.draws import floats


def test_four_points():
    """Wikipedia, Linear least squares."""
    x, y = [1, 2, 3, 4], [6, 5, 7, 10]
    theta = regression.least_squares(regression.design(x), y)
    assert theta == [Rational("3.5"), Rational("1.4")]
    assert metrics.r2(y, [regression.predict(theta, value) for value in x]) == Rational(7, 10)


def test_the_house_table_in_the_foundations_notes_is_singular():
    houses = [[2104, 5, 1, 45], [1416, 3, 2, 40], [1534, 3, 2, 30], [852, 2, 1, 36]]
    with pytest.raises(Undefined, match="singular"):
        regression.least_squares(regression.design(houses), [460, 232, 315, 178])


@pytest.mark.parametrize("seed", range(20))
def test_least_squares_agrees_with_numpy(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-9, 10, (8, 3)), rng.integers(-99, 100, 8) / 10
    expected = np.linalg.lstsq(np.column_stack([np.ones(8), X]), y)[0]
    assert floats(regression.least_squares(regression.design(X), y)) == approx(expected)
