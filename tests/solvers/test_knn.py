from itertools import product

import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler
from sympy import Rational

from mlexam.solvers import Undefined, distances, knn
from tests.draws import floats


def test_the_examples_in_the_scikit_learn_docs():
    """knn-sklearn-doc: the docs of KNeighborsRegressor and KNeighborsClassifier."""
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    assert knn.regress(X, y, [1.5], k=2) == Rational(1, 2)
    assert [y[i] for i in knn.neighbours(X, [0.9], k=3)].count(0) == 2
    assert knn.classify(X, y, [0.9], k=3) == 0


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
    with pytest.raises(Undefined):
        knn.neighbours([[1, 1], [3, 3], [-1, 0]], [1, 2], k=1, metric=distances.cosine)
    with pytest.raises(Undefined):
        knn.leave_one_out([[0], [1], [2]], "aab", k=1)
    with pytest.raises(Undefined):
        knn.boundaries([0, 1, 2, 3], "aabb", k=2)
    with pytest.raises(Undefined):
        knn.boundaries([0, 1, 1], "aab", k=1)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("k", [1, 3])
def test_leave_one_out_agrees_with_scikit_learn(metric, k):
    rng = np.random.default_rng(k)
    X, y = rng.integers(-99, 100, (8, 3)), rng.integers(0, 2, 8)
    theirs = cross_val_predict(KNeighborsClassifier(k, metric=metric), X, y, cv=LeaveOneOut())
    assert knn.leave_one_out(X, y, k, getattr(distances, metric)) == list(theirs)


@pytest.mark.parametrize("k", [1, 3, 5, 9])
@pytest.mark.parametrize("seed", range(5))
def test_boundaries_agree_with_a_sweep_of_the_line(k, seed):
    rng, sweep = np.random.default_rng(seed), np.arange(-4.75, 35, 0.5)
    x, y = rng.permutation(30)[:9], rng.integers(0, 2, 9)
    predicted = KNeighborsClassifier(k).fit(np.c_[x], y).predict(np.c_[sweep])
    theirs = sweep[np.flatnonzero(np.diff(predicted))] + 0.25
    assert floats(knn.boundaries(x, y, k)) == approx(theirs)


def test_scaling_agrees_with_scikit_learn():
    X, new = np.random.default_rng(0).normal(size=(2, 5, 3)).round(2)
    scaler = MinMaxScaler().fit(X)
    assert floats(knn.min_max_scale(X)) == approx(scaler.transform(X))
    assert floats(knn.min_max_scale(X, new)) == approx(scaler.transform(new))
    with pytest.raises(Undefined):
        knn.min_max_scale([[1, 2], [1, 3]])


def test_the_rules_for_choosing_k_agree_with_brute_force():
    for n in range(2, 200):
        assert knn.largest_odd_k(n) == max(k for k in range(1, n, 2) if k * k < n)
    for k, classes in product(range(1, 7), range(1, 5)):
        tallies = [t for t in product(range(k + 1), repeat=classes) if sum(t) == k]
        assert knn.can_tie(k, classes) == any(t.count(max(t)) > 1 for t in tallies)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: knn.classify([[0], [1]], "abc", [0], k=1), "2 points but 3"),
        (lambda: knn.regress([[0], [1]], [5], [0], k=1), "2 points but 1"),
        (lambda: knn.classify([[0], [1, 2]], "ab", [0], k=1), "differ in length"),
        (lambda: knn.classify([[0], [1]], "ab", [0], k=3), "cannot pick 3 of 2"),
        (lambda: knn.min_max_scale([[0], [1]], [[1, 2]]), "same length"),
    ],
)
def test_malformed_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
