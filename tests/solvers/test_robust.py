import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special
from sklearn.linear_model import LinearRegression

from mlexam.solvers import Undefined, regression, robust
from tests.draws import floats

# Air flow, water temperature, acid concentration and stack loss.
STACK_LOSS = [
    (80, 27, 89, 42), (80, 27, 88, 37), (75, 25, 90, 37), (62, 24, 87, 28), (62, 22, 87, 18),
    (62, 23, 87, 18), (62, 24, 93, 19), (62, 24, 93, 20), (58, 23, 87, 15), (58, 18, 80, 14),
    (58, 18, 89, 14), (58, 17, 88, 13), (58, 18, 82, 11), (58, 19, 93, 12), (50, 18, 89, 8),
    (50, 18, 86, 7), (50, 19, 72, 8), (50, 19, 79, 8), (50, 20, 80, 9), (56, 20, 82, 15),
    (70, 20, 91, 15),
]  # fmt: skip


def contaminated(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(15), rng.normal(0, 2, (15, 2)).round(1)])
    y = X @ [1, 2, -1] + rng.normal(0, 0.5, 15)
    y[:2] += 12
    return X, y.round(1)


def test_irls_huber_stackloss():
    """irls-huber-stackloss: the statsmodels documentation of RLM."""
    X = regression.design([row[:3] for row in STACK_LOSS])
    theta = robust.irls(X, [row[3] for row in STACK_LOSS], "huber", 1.345, scale="mad")
    assert theta == approx([-41.02649835, 0.82938433, 0.92606597, -0.12784672], abs=1e-6)


def test_the_huber_loss_agrees_with_scipy():
    for r in np.arange(-8, 9) / 2:
        assert float(robust.loss(r, "huber", 1.5)) == approx(special.huber(1.5, r))


@pytest.mark.parametrize("name", ["absolute", "huber", "cauchy", "biweight"])
def test_a_weight_is_the_slope_of_the_loss_over_the_residual(name):
    assert robust.loss(0, name, 2) == 0
    for r in (-5, -1.5, 0.25, 2, 3):
        rise = robust.loss(r + 1e-7, name, 2) - robust.loss(r - 1e-7, name, 2)
        assert float(robust.weight(r, name, 2)) == approx(float(rise) / 2e-7 / r, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_a_step_agrees_with_scikit_learn(seed):
    X, y = contaminated(seed)
    weights = 1 / (1 + ((y - X @ [1, 1, 0]) / 2) ** 2)
    model = LinearRegression(fit_intercept=False).fit(X, y, sample_weight=weights)
    assert floats(robust.irls_step(X, y, [1, 1, 0], "cauchy", 2)) == approx(model.coef_)


@pytest.mark.parametrize("name", ["huber", "cauchy"])
@pytest.mark.parametrize("seed", range(3))
def test_irls_reaches_the_minimum_that_scipy_finds(name, seed):
    X, y = contaminated(seed)

    def minimum(residuals, start):
        strict = {"xtol": 1e-14, "ftol": 1e-14, "gtol": 1e-14}
        return optimize.least_squares(residuals, start, loss=name, f_scale=3, **strict).x

    expected = minimum(lambda theta: X @ theta - y, [1, 2, -1])
    assert robust.irls(X, y, name, 1.5, scale=2) == approx(expected, abs=1e-5)
    centre = minimum(lambda m: m - y, [y.mean()])
    assert robust.irls_location(y, name, 3) == approx(centre[0], abs=1e-5)


def test_the_biweight_ignores_a_far_point_and_depends_on_its_start():
    x = [1, 2, 3, 50]
    assert robust.irls_location(x, "biweight", 4, start=3) == approx(2)
    assert robust.irls_location(x, "biweight", 4, start=49) == approx(50)


@pytest.mark.parametrize("x", [[2, 2, 2], [2, 2, 2, 2, 2, 9]])
def test_a_vanishing_scale_leaves_the_exact_fit(x):
    assert robust.irls_location(x, "huber", 1.345, scale="mad") == approx(2)


@pytest.mark.parametrize("unit", [1e-15, 1e15])
def test_convergence_does_not_depend_on_the_units(unit):
    x = np.array([1, 2, 3, 50]) * unit
    assert robust.irls_location(x, "huber", 3 * unit) / unit == approx(3)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: robust.loss(1, "huber"), ValueError, "threshold"),
        (lambda: robust.loss(1, "hinge"), ValueError, "not a loss"),
        (lambda: robust.weight(0, "absolute"), Undefined, "zero"),
        (lambda: robust.weighted_least_squares([[1]], [1], [-1]), ValueError, "negative"),
        (lambda: robust.irls([[1]], [1, 2], "huber", 1), ValueError, "1 rows"),
        (lambda: robust.irls([[1, 2], [2, 4]], [1, 2], "huber", 1), Undefined, "singular"),
        (lambda: robust.irls_location([1, 2], "absolute"), ValueError, "small c"),
        (lambda: robust.irls_location([1, 2], "huber", 1, scale=0), ValueError, "scale"),
        (lambda: robust.irls_location([0, 50], "biweight", 1), Undefined, "any weight"),
        (lambda: robust.irls_location([0, 1, 9], "huber", 1, max_steps=2), Undefined, "converged"),
    ],
)
def test_bad_input_is_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
