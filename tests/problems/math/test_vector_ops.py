import numpy as np
import pytest
from pytest import approx

from tests.draws import also_decimal
from tests.problems.persisting import assert_costs_once


def test_keys_agree_with_numpy():
    for given, keys in also_decimal("vector-ops"):
        x, y, a = np.array(given.x), np.array(given.y), float(given.a)
        assert keys["sum"] == approx(x + y)
        assert keys["multiple"] == approx(a * x)
        assert keys["dot"] == approx(x @ y)
        assert keys["combined"] == approx((a * x) @ (x + y))


@pytest.mark.parametrize(
    ("slip", "dot"),
    [
        ("product-of-sums", lambda u, v: u.sum() * v.sum()),
        ("signs-dropped", lambda u, v: abs(u) @ abs(v)),
    ],
)
def test_a_wrong_dot_product_costs_once(slip, dot):
    def script(given):
        x, y = np.array(given.x), np.array(given.y)
        u, v = float(given.a) * x, x + y
        return {"dot": dot(x, y), "combined": dot(u, v)} if dot(u, v) != u @ v else None

    assert_costs_once("vector-ops", slip, script)
