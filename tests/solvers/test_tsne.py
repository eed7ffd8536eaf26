import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

from mlexam.solvers import Undefined, mds, tsne
from tests.draws import floats


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, Y = rng.integers(0, 30, (6, 3)), rng.integers(-4, 5, (6, 2))
    D = mds.pairwise(X)
    variances = tsne.variances_for(D, perplexity=3)
    P = tsne.affinities(D, variances)
    expected = _joint_probabilities(squareform(pdist(X, "sqeuclidean")), 3, 0)
    assert floats(P) == approx(squareform(expected), abs=1e-5)
    assert float(tsne.perplexity(tsne.conditional(D[0][1:], variances[0]))) == approx(3)

    cost, gradient = _kl_divergence(Y.ravel().astype(float), squareform(floats(P)), 1, 6, 2)
    assert float(tsne.cost(P, Y)) == approx(cost)
    assert floats(tsne.gradient(P, Y)).ravel() == approx(gradient)


@pytest.mark.parametrize("perplexity", [1, 2, 30])
def test_a_perplexity_out_of_reach_is_undefined(perplexity):
    with pytest.raises(Undefined):
        tsne.variances_for(mds.pairwise([[0], [1], [3]]), perplexity)


def test_each_point_needs_a_variance():
    with pytest.raises(ValueError, match="3 points but 1"):
        tsne.affinities(mds.pairwise([[0], [1], [3]]), [1])
