import numpy as np
from pytest import approx
from scipy.stats import binom

from tests.draws import draws


def test_keys_agree_with_scipy():
    for given, keys in draws("em-coins", 60):
        heads, n = np.array([tosses.count("H") for tosses in given.tosses]), len(given.tosses[0])
        prior = float(given.prior)
        joint = binom.pmf(heads[:, None], n, [float(p) for p in given.biases]) * [prior, 1 - prior]
        a, b = (joint / joint.sum(axis=1, keepdims=True)).T
        assert keys["responsibilities"] == approx(a)
        assert keys["counts"] == approx([a @ heads, a @ (n - heads)])
        assert keys["bias-a"] == approx(np.average(heads / n, weights=a))
        assert keys["bias-b"] == approx(np.average(heads / n, weights=b))
