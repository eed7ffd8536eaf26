import numpy as np
from pytest import approx
from sklearn.neighbors import NearestNeighbors

from tests.draws import also_decimal


def test_keys_agree_with_numpy_on_scikit_learn_neighbours():
    for given, keys in also_decimal("umap-graph", 60):
        model = NearestNeighbors(n_neighbors=3, metric="precomputed").fit(np.array(given.D))
        distances, near = model.kneighbors()
        weights = np.exp((distances[:, :1] - distances) / np.array(given.sigmas)[:, None])
        W = np.zeros((6, 6))
        np.put_along_axis(W, near, weights, axis=1)
        edges, a = W + W.T - W * W.T, given.source
        assert keys["directed"] == approx(np.delete(W[a], a))
        assert keys["reverse"] == approx(W[given.mutual, a])
        assert keys["mutual"] == approx(edges[a, given.mutual])
        assert keys["one-way"] == approx(edges[a, given.one_way])
