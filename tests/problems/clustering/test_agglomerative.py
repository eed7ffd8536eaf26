from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from tests.draws import also_decimal
from tests.problems.persisting import assert_charged_once


def test_keys_agree_with_scipy():
    for given, keys in also_decimal("agglomerative"):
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


@pytest.mark.parametrize(
    ("asked", "used"),
    [*permutations(["single", "complete", "average"], 2), ("average", "weighted")],
)
def test_another_linkage_is_charged_once(asked, used):
    def script(given, keys):
        D = np.array(given.distances, dtype=float)
        tree, clusters = linkage(squareform(D), used), [{name} for name in "ABCDE"]
        joined = tree[:, :2].astype(int)
        for left, right in joined:
            clusters.append(clusters[left] | clusters[right])
        combine = {"single": np.min, "complete": np.max}.get(used, np.mean)
        return not np.allclose(tree[1:, 2], keys["heights"]) and {
            "distances": np.delete(combine(D[joined[0]], axis=0), joined[0]),
            "second": clusters[6],
            "heights": tree[1:, 2],
            "cut": min((clusters[i] for i in joined[-1]), key=len),
        }

    slip, seeds = (
        ("sizes-ignored", range(30)) if used == "weighted" else (f"{used}-linkage", range(8))
    )
    assert_charged_once("agglomerative", slip, script, seeds, linkage=asked)
