import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime
from scipy.special import expit, log_expit

from tests.draws import also_decimal


def costs(z, y):
    return -log_expit(np.where(y == 1, z, -z))


def objective(theta, X, y, course, penalty):
    each = costs(X @ theta, y)
    return each.mean() if course == "foundations" else each.sum() + penalty * theta[1:] @ theta[1:]


@pytest.mark.parametrize("course", ["foundations", "applied"])
def test_keys_agree_with_finite_differences(course):
    for given, keys in also_decimal("logistic-step", 40, course=course):
        theta, y = np.array(given.batch.halves) / 2, np.array(given.batch.y)
        X = np.c_[np.ones(3), given.batch.points]
        z = X @ theta
        gradient = approx_fprime(theta, objective, 1e-7, X, y, course, float(given.penalty))
        assert keys["probabilities"] == approx(expit(z if course == "foundations" else y * z))
        assert keys["slopes"] == approx(np.diag(approx_fprime(z, costs, 1e-7, y)), abs=1e-5)
        assert keys["gradient"] == approx(gradient, abs=1e-5)
        assert keys["step"] == approx(theta - float(given.rate) * gradient, abs=1e-5)
