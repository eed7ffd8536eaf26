import numpy as np
from pytest import approx
from scipy.special import expit, logit

from tests.draws import also_decimal, floats


def test_keys_agree_with_scipy():
    for given, keys in also_decimal("logistic-probability", 100):
        z, threshold = floats(given.theta) @ [1, *given.x], float(given.threshold)
        assert keys["score"] == approx(z)
        assert keys["probability"] == approx(expit(z))
        assert keys["odds"] == approx(np.exp(z))
        assert keys["class"] == str(int(expit(z) > threshold))
        assert keys["score-threshold"] == approx(logit(threshold))
