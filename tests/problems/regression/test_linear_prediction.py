import numpy as np
from pytest import approx

from tests.draws import also_decimal


def test_keys_agree_with_numpy():
    for given, keys in also_decimal("linear-prediction", 100):
        intercept, *weights = given.theta
        moved = np.array(given.x) + given.change * np.eye(3)[given.changed]
        low, high = np.transpose(given.ranges)
        outside = (np.clip(given.queries, low, high) != given.queries).any(axis=1)
        assert keys["prediction"] == approx(intercept + np.dot(weights, given.x))
        assert keys["effect"] == approx(intercept + np.dot(weights, moved) - keys["prediction"])
        assert intercept + np.dot(weights, [keys["goal"], *given.x[1:]]) == approx(given.goal)
        assert keys["extrapolation"] == set(np.array(list("ABCD"))[outside])
