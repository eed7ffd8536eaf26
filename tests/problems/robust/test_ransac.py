import numpy as np
from pytest import approx
from scipy.stats import geom

from tests.draws import also_decimal


def test_keys_agree_with_numpy_and_scipy():
    for given, keys in also_decimal("ransac"):
        x, y = np.array(given.points).T
        lines = [np.polyfit(x[list(pair)], y[list(pair)], 1) for pair in given.samples]
        near = np.array([abs(y - np.polyval(line, x)) <= float(given.threshold) for line in lines])
        counts = near.sum(axis=1)
        assert keys["line"] == approx(lines[0][::-1], abs=1e-9)
        assert keys["inliers"] == {"ABCDEFGH"[i] for i in np.flatnonzero(near[0])}
        assert keys["counts"].tolist() == counts[1:].tolist()
        assert keys["winner"] == str(counts.argmax() + 1)
        assert keys["trials"] == geom.ppf(float(given.confidence), (counts.max() / len(x)) ** 2)
