import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from mlexam.solvers import Undefined, mds
from tests.draws import floats


def test_the_danish_cities():
    """mds-wickelmaier: F. Wickelmaier, An Introduction to MDS. Each axis may have either sign."""
    found = mds.classical([[0, 93, 82, 133], [93, 0, 52, 60], [82, 52, 0, 111], [133, 60, 111, 0]])
    published = np.array(
        [[-62.831, 32.97448], [18.403, -12.02697], [-24.96, -39.71091], [69.388, 18.7634]]
    )
    assert found.eigenvalues == approx([9724.168, 3160.986], abs=1e-3)
    assert found.coordinates * np.sign(published[0]) == approx(published, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_classical_scaling_of_euclidean_distances_is_pca(seed):
    X = np.random.default_rng(seed).integers(-9, 10, (7, 4))
    found = mds.classical(mds.pairwise(X), dims=3)
    assert np.abs(found.coordinates) == approx(np.abs(PCA(3).fit_transform(X)))


@pytest.mark.parametrize("seed", range(5))
def test_stress_agrees_with_scipy(seed):
    X = np.random.default_rng(seed).integers(-9, 10, (5, 3))
    D = mds.pairwise(X)
    assert floats(mds.pairs(D)) == approx(pdist(X))
    assert float(mds.stress(D, X[:, :2])) == approx(((pdist(X) - pdist(X[:, :2])) ** 2).sum())


def test_points_on_a_line_have_no_second_axis():
    with pytest.raises(Undefined):
        mds.classical(mds.pairwise([[0], [1], [5]]))


@pytest.mark.parametrize(
    ("D", "cause"),
    [
        ([[0, 1, 2], [1, 0, 3]], "not square"),
        ([[0, 1], [2, 0]], "not symmetric"),
        ([[1, 2], [2, 1]], "diagonal"),
        ([[0, -2], [-2, 0]], "negative"),
    ],
)
def test_a_malformed_table_is_named(D, cause):
    with pytest.raises(ValueError, match=cause):
        mds.classical(D)


def test_a_square_fits_the_plane_but_has_no_best_line():
    square = [(0, 0), (0, 1), (1, 1), (1, 0)]
    assert pdist(mds.classical(mds.pairwise(square)).coordinates) == approx(pdist(square))
    with pytest.raises(Undefined, match="tie"):
        mds.classical(mds.pairwise(square), dims=1)
