import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from tests.draws import draws

NAMES = np.array(list("ABCDEFG"))


def test_keys_agree_with_scikit_learn_and_scipy():
    for given, keys in draws("isomap-geodesic", 50):
        D, (start, end) = np.array(given.D, dtype=float), given.ends
        two, three = (kneighbors_graph(D, k, mode="distance", metric="precomputed") for k in (2, 3))
        G = dijkstra(two, directed=False)
        on_a_shortest_path = set(NAMES[G[start] + G[end] == G[start, end]])
        assert (cdist(given.points, given.points).round() == D).all()
        assert keys["joined"] == set(NAMES[(two + two.T).toarray()[given.asked] > 0])
        assert keys["path"] == on_a_shortest_path - set(NAMES[[start, end]])
        assert keys["geodesic"] == G[start, end]
        assert keys["denser-geodesic"] == dijkstra(three, directed=False)[start, end]
