import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn.linear_model import Lasso

from mlexam.solvers import Undefined, lasso, regression
from mlexam.solvers.exact import vector
from tests.draws import floats


def test_the_example_in_the_scikit_learn_docs():
    """lasso-sklearn-doc: scikit-learn docs, Lasso. Its twin columns may share 0.85 in any way."""
    X, y = regression.design([[0, 0], [1, 1], [2, 2]]), [0, 1, 2]
    rule = {"scaling": "half-mean", "free_intercept": True}
    intercept, *weights = lasso.fit(X, y, 0.1, any_minimiser=True, **rule)
    assert [intercept, sum(weights)] == vector([0.15, 0.85])
    with pytest.raises(Undefined, match="equally good"):
        lasso.fit(X, y, 0.1, **rule)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize(
    ("scaling", "divisor"), [("sum", 1), ("half-sum", 2), ("mean", 8), ("half-mean", 16)]
)
def test_agrees_with_scikit_learn(scaling, divisor, free, seed):
    rng = np.random.default_rng([divisor, free, seed])
    features, y = rng.integers(-9, 10, (8, 4)), rng.integers(-99, 100, 8) / 10
    X, alpha = np.column_stack([np.ones(8), features]), 4**seed / 8
    model = Lasso(alpha, fit_intercept=free, tol=1e-13, max_iter=10**6)
    model.fit(features if free else X, y)
    expected = [model.intercept_, *model.coef_] if free else model.coef_
    strength, rule = alpha * 16 / divisor, {"scaling": scaling, "free_intercept": free}
    least = np.sum((X @ expected - y) ** 2) / divisor + strength * np.abs(model.coef_).sum()
    theta = lasso.fit(X, y, strength, **rule)
    assert floats(theta) == approx(expected, abs=1e-7)
    assert float(lasso.loss(X, y, theta, strength, **rule)) == approx(least)


def test_degenerate_data_is_solved_and_refused_just_when_there_are_many_minimisers():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(80):
        X, y = rng.integers(-1, 2, (rng.integers(2, 5), 4)), rng.integers(-4, 5, 4)
        y, strength = y[: len(X)], int(rng.integers(1, 5))
        theta = floats(lasso.fit(X, y, strength, any_minimiser=True))
        pull = 2 * X.T @ (y - X @ theta)
        assert np.abs(pull).max() <= strength + 1e-9
        assert pull[theta != 0] == approx(strength * np.sign(theta[theta != 0]))

        # The minimisers share their fitted values and their norm. See how far apart they reach.
        probe = rng.normal(size=4)
        same = (np.ones((1, 8)), [np.abs(theta).sum()], np.hstack([X, -X]), X @ theta)
        reach = -sum(linprog(np.hstack([c, -c]), *same).fun for c in (probe, -probe))
        seen.add(many := bool(reach > 1e-6))
        if many:
            with pytest.raises(Undefined):
                lasso.fit(X, y, strength)
        else:
            assert floats(lasso.fit(X, y, strength)) == approx(theta)
    assert seen == {False, True}


def test_no_penalty_is_least_squares():
    assert lasso.fit(regression.design([1, 2, 3]), [1, 2, 2], 0) == vector(["2/3", "1/2"])
    with pytest.raises(Undefined):
        lasso.fit([[1, 1], [2, 2]], [0, 0], 0)


def test_a_negative_strength_is_refused():
    with pytest.raises(ValueError, match="negative"):
        lasso.fit([[1]], [1], -1)
    with pytest.raises(ValueError, match="negative"):
        lasso.soft_threshold(1, -1)
