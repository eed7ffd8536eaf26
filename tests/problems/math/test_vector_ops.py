import numpy as np
from pytest import approx

from tests.draws import also_decimal


def test_keys_agree_with_numpy():
    for given, keys in also_decimal("vector-ops", 100):
        x, y, a = np.array(given.x), np.array(given.y), float(given.a)
        assert keys["sum"] == approx(x + y)
        assert keys["multiple"] == approx(a * x)
        assert keys["dot"] == approx(x @ y)
        assert keys["combined"] == approx((a * x) @ (x + y))
