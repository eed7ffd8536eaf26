from pytest import approx
from scipy.spatial.distance import pdist, squareform

from tests.draws import also_decimal


def test_keys_agree_with_scipy():
    for given, keys in also_decimal("mds-stress", 80):
        p, q = (((pdist(X) - squareform(given.D)) ** 2).sum() for X in (given.P, given.Q))
        assert keys["distances"] == approx(pdist(given.P))
        assert (keys["stress-p"], keys["stress-q"]) == approx((p, q))
        assert p != q
        assert keys["better"] == ("P" if p < q else "Q")
