import numpy as np
from pytest import approx

from tests.draws import also_decimal, draws


def test_keys_agree_with_averaging_over_every_outcome():
    for given, keys in also_decimal("bias-variance"):
        h, (bias, variance) = np.array(given.predictions), given.rival
        rival = given.truth + bias + np.sqrt(variance) * np.array([-1, 1])
        targets = given.truth + given.noise * np.array([[-1], [1]])
        a, b = (np.mean((predictions - targets) ** 2) for predictions in (h, rival))
        assert keys["mean"] == approx(h.mean())
        assert keys["squared-bias"] == approx((h.mean() - given.truth) ** 2)
        assert keys["variance"] == approx(h.var())
        assert keys["error"] == approx(a)
        assert keys["better"] == ("A" if a < b else "B")


def test_the_three_parts_of_the_error_differ():
    for given, keys in draws("bias-variance", 100):
        assert len({keys["squared-bias"], keys["variance"], given.noise**2}) == 3
