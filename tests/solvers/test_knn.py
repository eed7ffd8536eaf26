import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cosine
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sympy import Rational

from mlexam.solvers import Undefined, distances, knn


def test_the_examples_in_the_scikit_learn_docs():
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    assert knn.regress(X, y, [1.5], k=2) == Rational(1, 2)
    assert [y[i] for i in knn.neighbours(X, [0.9], k=3)].count(0) == 2
    assert knn.classify(X, y, [0.9], k=3) == 0


def test_the_cosine_distance_in_the_scipy_docs():
    assert float(distances.cosine([1, 1, 0], [0, 1, 0])) == approx(0.2928932188, abs=1e-9)
    assert float(distances.cosine([1, 2], [-3, 1])) == approx(cosine([1, 2], [-3, 1]))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("seed", range(5))
def test_each_metric_agrees_with_scikit_learn(metric, seed):
    rng = np.random.default_rng(seed)
    (query, *X), y = rng.integers(-999, 1000, (12, 3)), rng.integers(0, 2, 11)
    ours = {"k": 5, "metric": getattr(distances, metric)}
    classifier = KNeighborsClassifier(5, metric=metric).fit(X, y)
    regressor = KNeighborsRegressor(5, metric=metric).fit(X, y)
    assert knn.classify(X, y, query, **ours) == classifier.predict([query])[0]
    assert float(knn.regress(X, y, query, **ours)) == approx(regressor.predict([query])[0])


def test_ties_are_not_broken():
    with pytest.raises(Undefined):
        knn.neighbours([[0, 1], [1, 0], [5, 5]], [0, 0], k=1)
    with pytest.raises(Undefined):
        knn.vote("abab")
