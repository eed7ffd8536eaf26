import numpy as np
from pytest import approx
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from tests.draws import also_decimal


def test_keys_agree_with_scipy():
    for given, keys in also_decimal("agglomerative", 100):
        D = np.array(given.distances, dtype=float)
        tree, clusters = linkage(squareform(D), given.linkage), [{name} for name in "ABCDE"]
        joined = tree[:, :2].astype(int)
        for left, right in joined:
            clusters.append(clusters[left] | clusters[right])
        combine = {"single": np.min, "complete": np.max, "average": np.mean}[given.linkage]
        assert (keys["first"], keys["second"]) == (clusters[5], clusters[6])
        assert keys["distances"] == approx(np.delete(combine(D[joined[0]], axis=0), joined[0]))
        assert keys["heights"] == approx(tree[1:, 2])
        assert keys["cut"] == min((clusters[i] for i in joined[-1]), key=len)
