import pytest
from pytest import approx
from scipy.spatial.distance import pdist, squareform

from tests.draws import also_decimal
from tests.problems.persisting import assert_charged_once


def test_keys_agree_with_scipy():
    for given, keys in also_decimal("mds-stress"):
        p, q = (((pdist(X) - squareform(given.D)) ** 2).sum() for X in (given.P, given.Q))
        assert keys["distances"] == approx(pdist(given.P))
        assert (keys["stress-p"], keys["stress-q"]) == approx((p, q))
        assert p != q
        assert keys["better"] == ("P" if p < q else "Q")


@pytest.mark.parametrize(
    ("slip", "metric"), [("squared-distances", "sqeuclidean"), ("other-metric", "cityblock")]
)
def test_another_distance_is_charged_once(slip, metric):
    def script(given, keys):
        p, q, targets = pdist(given.P, metric), pdist(given.Q, metric), squareform(given.D)
        stress_p, stress_q = (((d - targets) ** 2).sum() for d in (p, q))
        return {"distances": p, "stress-p": stress_p, "stress-q": stress_q}

    assert_charged_once("mds-stress", slip, script, dimensions=2)
