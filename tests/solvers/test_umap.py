import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from sklearn.neighbors import NearestNeighbors

from mlexam.solvers import Undefined, mds, umap
from tests.draws import floats


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn_neighbours_and_a_scipy_root(seed):
    X = np.random.default_rng(seed).integers(0, 60, (7, 3))
    distances, near = NearestNeighbors(n_neighbors=4).fit(X).kneighbors()
    gaps = distances - distances[:, :1]
    sigmas = np.array([brentq(lambda s, g=g: np.exp(-g / s).sum() - 2, 1e-6, 1e3) for g in gaps])
    W = np.zeros((7, 7))
    np.put_along_axis(W, near, np.exp(-gaps / sigmas[:, None]), axis=1)

    D = mds.pairwise(X)
    assert umap.bandwidths(D, 4) == approx(sigmas)
    assert floats(umap.directed_graph(D, 4, sigmas)) == approx(W)
    assert floats(umap.graph(D, 4, sigmas)) == approx(W + W.T - W * W.T)


def test_a_duplicate_point_does_not_set_rho():
    assert floats(umap.weights([0, 2, 3], k=3, sigma=1)) == approx([1, 1, np.exp(-1)])


def test_two_neighbours_cannot_add_up_to_one():
    with pytest.raises(Undefined, match="bandwidth"):
        umap.bandwidths(mds.pairwise([[0], [1], [3]]), k=2)


def test_a_tie_for_the_last_neighbour_is_undefined():
    with pytest.raises(Undefined, match="tie"):
        umap.weights([1, 2, 2], k=2, sigma=1)
