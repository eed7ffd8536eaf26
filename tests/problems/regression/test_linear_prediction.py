import numpy as np
from pytest import approx

from tests.draws import also_decimal
from tests.problems.persisting import assert_costs_once


def test_keys_agree_with_numpy():
    for given, keys in also_decimal("linear-prediction"):
        intercept, *weights = given.theta
        moved = np.array(given.x) + given.change * np.eye(3)[given.changed]
        low, high = np.transpose(given.ranges)
        outside = (np.clip(given.queries, low, high) != given.queries).any(axis=1)
        assert keys["prediction"] == approx(intercept + np.dot(weights, given.x))
        assert keys["effect"] == approx(intercept + np.dot(weights, moved) - keys["prediction"])
        assert intercept + np.dot(weights, [keys["goal"], *given.x[1:]]) == approx(given.goal)
        assert keys["extrapolation"] == set(np.array(list("ABCD"))[outside])


def test_ignoring_the_sign_of_a_weight_costs_once():
    def script(given):
        w, x = np.abs(given.theta), np.array([1, *given.x])
        effect, goal = w[3] * given.change, x[1] + (given.goal - w @ x) / w[1]
        answers = {"prediction": w @ x, "effect": effect, "goal": goal}
        return answers if given.changed == 2 else None

    assert_costs_once("linear-prediction", "sign-lost", script)
