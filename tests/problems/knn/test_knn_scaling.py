import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.preprocessing import MinMaxScaler

from tests.draws import draws


@pytest.mark.parametrize(
    ("change", "metric"),
    [("scale", "sqeuclidean"), ("manhattan", "cityblock"), ("cosine", "cosine")],
)
def test_keys_agree_with_scipy(change, metric):
    changed = set()
    for given, keys in draws("knn-scaling", change=change):
        X, query, y = given.points, [given.query], [given.classes[c] for c in given.y]
        before = cdist(query, X, "sqeuclidean")[0]
        if change == "scale":
            scaler = MinMaxScaler().fit(X)
            X, query = scaler.transform(X), scaler.transform(query)
            assert keys["scaled-query"] == approx(query[0])
        after = cdist(query, X, metric)[0]
        assert keys["distances"] == approx(before)
        assert keys["class"] == y[before.argmin()]
        assert keys["new-distances"] == approx(after)
        assert keys["new-class"] == y[after.argmin()]
        changed.add(keys["class"] != keys["new-class"])
    assert changed == {True, False}
