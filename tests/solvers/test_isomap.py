import numpy as np
import pytest
from pytest import approx
from sklearn.manifold import Isomap

from mlexam.solvers import Undefined, isomap, mds
from tests.draws import floats


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(seed):
    X = np.random.default_rng(seed).integers(0, 60, (8, 3))
    model, D = Isomap(n_neighbors=4, eigen_solver="dense").fit(X), mds.pairwise(X)
    graph = isomap.neighbour_graph(D, 4)
    assert floats(isomap.geodesics(graph, 0)) == approx(model.dist_matrix_[0])
    path = isomap.shortest_path(graph, 0, int(model.dist_matrix_[0].argmax()))
    assert float(isomap.path_length(D, path)) == approx(model.dist_matrix_[0].max())
    assert np.abs(isomap.fit(D, 4).coordinates) == approx(np.abs(model.embedding_))


def test_a_graph_in_pieces_is_undefined():
    with pytest.raises(Undefined, match="not connected"):
        isomap.fit(mds.pairwise([[0], [1], [8], [9]]), k=1, dims=1)


def test_tied_paths_have_a_length_but_no_route():
    graph = isomap.neighbour_graph(mds.pairwise([(0, 0), (0, 3), (4, 3), (4, 0)]), k=2)
    assert isomap.geodesics(graph, 0)[2] == 7
    with pytest.raises(Undefined, match="tie"):
        isomap.shortest_path(graph, 0, 2)


def test_a_tie_for_the_last_neighbour_is_undefined():
    with pytest.raises(Undefined, match="tie"):
        isomap.neighbour_graph(mds.pairwise([[0], [1], [2]]), k=1)
