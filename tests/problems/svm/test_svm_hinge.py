import numpy as np
from pytest import approx
from scipy.optimize import approx_fprime
from sklearn.metrics import hinge_loss

from tests.draws import also_decimal, floats


def objective(theta, X, y, strength):
    return strength * len(y) * hinge_loss(y, X @ theta) + theta[:2] @ theta[:2] / 2


def test_keys_agree_with_scikit_learn_and_finite_differences():
    for given, keys in also_decimal("svm-hinge", 60):
        theta, y = floats([*given.w, given.b]), np.array(given.y)
        X, strength = np.c_[given.points, np.ones(4)], float(given.strength)
        gradient = approx_fprime(theta, objective, 1e-7, X, y, strength)
        assert 1 not in keys["margins"]  # at the kink there would be many subgradients
        assert keys["margins"] == approx(y * (X @ theta))
        assert keys["slacks"] == approx(np.clip(1 - y * (X @ theta), 0, None))
        assert keys["objective"] == approx(objective(theta, X, y, strength))
        assert keys["subgradient"] == approx(gradient, abs=1e-5)
        assert keys["step"] == approx(theta - float(given.rate) * gradient, abs=1e-5)
