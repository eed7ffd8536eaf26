import numpy as np
import pytest
from pytest import approx
from sympy import Matrix, Rational

from mlexam.solvers import Undefined, metrics, regression
from tests.draws import floats


def test_four_points():
    """ols-four-points: Wikipedia, Linear least squares."""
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


@pytest.mark.parametrize(
    ("scaling", "factor"), [("sum", 1), ("half-sum", 1 / 2), ("mean", 1 / 5), ("half-mean", 1 / 10)]
)
def test_loss_and_gradient_agree_with_differences(scaling, factor):
    rng = np.random.default_rng(0)
    X, y, theta = rng.integers(-9, 10, (5, 3)), rng.integers(-9, 10, 5), rng.integers(-9, 10, 3)

    def J(at):
        return factor * np.sum((y - X @ at) ** 2)

    slopes = [(J(theta + h) - J(theta - h)) / 2 for h in np.eye(3)]  # exact for a quadratic
    assert float(regression.loss(X, y, theta, scaling=scaling)) == approx(J(theta))
    assert floats(regression.gradient(X, y, theta, scaling=scaling)) == approx(slopes)


def test_rank_sees_a_difference_that_floats_lose():
    assert regression.rank([[1, 10**20], [1, 10**20 + 1]]) == 2
    assert regression.rank([[0.1, 0.3], [0.2, 0.6]]) == 1


def test_design_takes_the_rows_of_a_matrix():
    assert regression.design(Matrix([[2, 3], [4, 5]])) == Matrix([[1, 2, 3], [1, 4, 5]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: regression.design([(1, 2), (3,)]), "differ in length"),
        (lambda: regression.design([]), "empty"),
        (lambda: regression.least_squares([1, 2], [1, 2]), "a row for each example"),
        (lambda: regression.least_squares([[1], [2]], [1]), "2 rows, but y has 1"),
        (lambda: regression.loss([[1]], [1], [1, 2]), "2 weights"),
        (lambda: regression.loss([[1]], [1], [1], scaling="total"), "scaling must be"),
        (lambda: regression.predict([1, 2], [3, 4]), "need 3 weights"),
    ],
)
def test_malformed_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
