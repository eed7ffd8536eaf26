import numpy as np
from pytest import approx
from scipy.special import huber

from tests.draws import also_decimal


def totals(r, delta):
    return np.array([r @ r, abs(r).sum(), huber(delta, r).sum()])


def test_keys_agree_with_numpy_and_scipy():
    for given, keys in also_decimal("robust-loss"):
        y = np.array(given.y, dtype=float)
        r = given.predicted - y
        assert keys["residuals"] == approx(r)
        assert keys["totals"] == approx(totals(r, given.delta)[:2])
        assert keys["huber"] == approx(huber(given.delta, r))
        y[given.outlier] = given.moved
        rises = totals(given.predicted - y, given.delta) - totals(r, given.delta)
        assert keys["rises"] == approx(rises)
        assert all(rises > 0)
