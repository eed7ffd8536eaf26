import numpy as np
import pytest
from pytest import approx
from scipy.cluster import hierarchy

from mlexam.solvers import Undefined, linkage
from tests.draws import floats


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted"])
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scipy(seed, method):
    X = np.random.default_rng(seed).integers(0, 300, (7, 2))
    tree, table = hierarchy.linkage(X, method), linkage.pairwise(X)
    assert floats([merge.height for merge in linkage.merges(table, method)]) == approx(tree[:, 2])
    labels = hierarchy.fcluster(tree, 3, "maxclust")
    assert linkage.cut(table, method, 3) == sorted(
        tuple(np.flatnonzero(labels == j)) for j in (1, 2, 3)
    )


def test_separate_tied_pairs_give_one_tree_but_no_cut_between_them():
    table = linkage.pairwise([0, 1, 5, 6])
    assert [merge.height for merge in linkage.merges(table, "complete")] == [1, 1, 6]
    assert linkage.cut(table, "complete", 2) == [(0, 1), (2, 3)]
    with pytest.raises(Undefined):
        linkage.cut(table, "complete", 3)


def test_a_chain_of_ties_has_no_one_tree_but_single_linkage_can_be_cut_above_it():
    table = linkage.pairwise([0, 1, 2, 9])
    assert linkage.cut(table, "single", 2) == [(0, 1, 2), (3,)]
    with pytest.raises(Undefined):
        linkage.merges(table, "single")


@pytest.mark.parametrize(
    ("table", "method", "cause"),
    [
        ([[0, 1], [1, 0], [2, 2]], "single", "not square"),
        ([[0, 1], [2, 0]], "single", "not symmetric"),
        ([[1, 2], [2, 1]], "single", "diagonal"),
        ([[0, 1], [1, 0]], "nearest", "one of single"),
    ],
)
def test_malformed_input_names_its_cause(table, method, cause):
    with pytest.raises(ValueError, match=cause):
        linkage.merges(table, method)
