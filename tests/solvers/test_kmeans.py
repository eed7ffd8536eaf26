import numpy as np
import pytest
from pytest import approx
from sklearn.cluster import KMeans
from sympy import Rational

from mlexam.solvers import Undefined, kmeans
from tests.draws import floats


def test_six_points_from_a_partition():
    """kmeans-islr-10-3: ISLR, 1st edition, chapter 10, exercise 3."""
    X = [[1, 4], [1, 3], [0, 4], [5, 1], [6, 2], [4, 0]]
    first = kmeans.update(X, [0, 0, 1, 1, 0, 1], k=2)
    labels, centres, cost = kmeans.fit(X, first)
    assert floats(first) == approx(np.array([[2.667, 3], [3, 1.667]]), abs=5e-4)
    assert floats(centres) == approx(np.array([[0.6667, 3.6667], [5, 1]]), abs=5e-4)
    assert (labels, cost) == ([0, 0, 0, 1, 1, 1], Rational(16, 3))


@pytest.mark.parametrize("seed", range(10))
def test_fit_agrees_with_scikit_learn(seed):
    X = np.random.default_rng(seed).integers(0, 1000, (20, 3))
    model, found = KMeans(3, init=X[:3], n_init=1, tol=0).fit(X), kmeans.fit(X, X[:3])
    assert found.labels == model.labels_.tolist()
    assert float(found.cost) == approx(model.inertia_)


def test_an_empty_cluster_is_undefined():
    with pytest.raises(Undefined):
        kmeans.fit([[0], [1]], [[0], [9]])


def test_points_on_a_line_may_be_plain_numbers():
    history = kmeans.rounds([2, 3, 4, 10, 11, 12, 20, 25, 30], [2, 5])
    costs = [found.cost for found in history]
    assert history[-1].centres == [[7], [25]]
    assert costs == sorted(costs, reverse=True)


def test_a_point_midway_between_two_centres_is_undefined():
    with pytest.raises(Undefined, match="tie"):
        kmeans.fit([0, 1, 2], [0, 2])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kmeans.fit([[0, 1], [2]], [[0, 1]]), "different numbers"),
        (lambda: kmeans.fit([[0, 1], [2, 3]], [[0]]), "1 features where 2"),
        (lambda: kmeans.update([0, 1], [1, 2], k=2), "from 0 to 1"),
        (lambda: kmeans.cost([0, 1], [0], [0]), "2 points but 1 labels"),
    ],
)
def test_malformed_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
