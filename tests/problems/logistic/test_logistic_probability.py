import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit

from tests.draws import also_decimal, floats
from tests.problems.persisting import assert_charged_once


def test_keys_agree_with_scipy():
    for given, keys in also_decimal("logistic-probability"):
        z, threshold = floats(given.theta) @ [1, *given.x], float(given.threshold)
        assert keys["score"] == approx(z)
        assert keys["probability"] == approx(expit(z))
        assert keys["odds"] == approx(np.exp(z))
        assert keys["class"] == str(int(expit(z) > threshold))
        assert keys["score-threshold"] == approx(logit(threshold))


@pytest.mark.parametrize(
    ("slip", "link", "inverse"),
    [
        ("sign-flipped", lambda z: 1 / (1 + np.exp(z)), lambda p: np.log(1 / p - 1)),
        ("exponential-only", np.exp, np.log),
    ],
)
def test_another_sigmoid_is_charged_once(slip, link, inverse):
    def script(given, keys):
        threshold = inverse(float(given.threshold))
        return {"probability": link(keys["score"]), "score-threshold": threshold}

    assert_charged_once("logistic-probability", slip, script)
