import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Ridge

from mlexam.solvers import Undefined, regression, ridge
from mlexam.solvers.exact import vector
from tests.draws import floats


@pytest.mark.parametrize(
    ("strength", "half", "penalised", "free"),
    [
        (0, False, ["2/3", "1/2"], ["2/3", "1/2"]),
        (2, True, ["3/8", "7/12"], [1, "1/3"]),
        (2, False, ["7/22", "25/44"], ["7/6", "1/4"]),
    ],
)
def test_each_convention_has_its_own_solution(strength, half, penalised, free):
    X, y = regression.design([1, 2, 3]), [1, 2, 2]
    assert ridge.fit(X, y, strength, half_penalty=half) == vector(penalised)
    assert ridge.fit(X, y, strength, half_penalty=half, free_intercept=True) == vector(free)


def test_the_example_in_the_scikit_learn_guide():
    """ridge-sklearn-guide: scikit-learn user guide, linear models."""
    X, y = regression.design([[0, 0], [0, 0], [1, 1]]), [0, 0.1, 1]
    theta = ridge.fit(X, y, 0.5, free_intercept=True)
    assert floats(theta) == approx([0.13636, 0.34545455, 0.34545455], abs=1e-5)
    assert theta == vector(["3/22", "19/55", "19/55"])
    assert ridge.fit(X, y, 0.5, half_penalty=True) == vector(["38/425", "172/425", "172/425"])


@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize(
    ("scaling", "divisor"), [("sum", 1), ("half-sum", 2), ("mean", 6), ("half-mean", 12)]
)
def test_agrees_with_scikit_learn(scaling, divisor, half, free):
    rng = np.random.default_rng([divisor, half, free])
    features, y = rng.integers(-9, 10, (6, 3)), rng.integers(-99, 100, 6) / 10
    X, alpha = np.column_stack([np.ones(6), features]), 1.5 * divisor / (2 if half else 1)
    model = Ridge(alpha, fit_intercept=free).fit(features if free else X, y)
    expected = [model.intercept_, *model.coef_] if free else model.coef_
    least = (np.sum((X @ expected - y) ** 2) + alpha * np.sum(model.coef_**2)) / divisor
    rule = {"scaling": scaling, "half_penalty": half, "free_intercept": free}
    theta = ridge.fit(X, y, 1.5, **rule)
    assert floats(theta) == approx(expected)
    assert float(ridge.loss(X, y, theta, 1.5, **rule)) == approx(least)


def test_dependent_columns_need_a_penalty():
    with pytest.raises(Undefined):
        ridge.fit([[1, 1], [2, 2]], [1, 2], 0)


def test_malformed_input_is_refused():
    with pytest.raises(ValueError, match="negative"):
        ridge.fit([[1]], [1], -1)
    with pytest.raises(ValueError, match="column of ones"):
        ridge.fit([[2], [3]], [1, 2], 1, free_intercept=True)
