import numpy as np
from pytest import approx
from scipy.spatial import distance

from tests.draws import also_decimal


def test_applied_keys_agree_with_scipy():
    for given, keys in also_decimal("distances", course="applied"):
        (a,), query = np.array(given.points), np.array(given.query)
        assert keys["difference"] == approx(a - query)
        assert keys["manhattan"] == approx(distance.cityblock(a, query))
        assert keys["euclidean"] == approx(distance.euclidean(a, query))
        assert keys["lengths"] == approx(np.linalg.norm([a, query], axis=1))
        assert keys["cosine"] == approx(distance.cosine(a, query))


def test_foundations_keys_are_euclidean_and_agree_with_scipy():
    for given, keys in also_decimal("distances", course="foundations"):
        lengths = distance.cdist([given.query], given.points)[0]
        assert set(keys) == {"difference", "euclidean", "others", "nearest"}
        assert keys["difference"] == approx(np.subtract(given.points[0], given.query))
        assert [keys["euclidean"], *keys["others"]] == approx(lengths)
        assert keys["nearest"] == "abc"[lengths.argmin()]
