import numpy as np
from pytest import approx
from scipy.cluster.vq import kmeans2

from tests.draws import Pinned, also_decimal


def test_keys_agree_with_scipy():
    for given, keys in also_decimal("kmeans-step"):
        points = np.array(given.points, dtype=float)
        centres, labels = kmeans2(points, np.array(given.centres, float), iter=1, minit="matrix")
        assert keys["assignments"] == [str(label + 1) for label in labels]
        assert keys["centres"] == approx(centres)
        assert keys["cost"] == approx(((points - centres[labels]) ** 2).sum())
        final, _ = kmeans2(points, np.array(given.centres, float), iter=20, minit="matrix")
        assert keys["converged"] == approx(final)
        assert isinstance(keys, Pinned) or keys["converged"] != approx(centres)
