import numpy as np
from pytest import approx
from sklearn.neighbors import KNeighborsClassifier

from tests.draws import also_decimal, draws


def test_keys_agree_with_scikit_learn():
    names = np.array(list("ABCDEFG"))
    for given, keys in also_decimal("knn-leave-one-out"):
        X, y = np.array(given.points), np.array(given.y)
        one, three = (KNeighborsClassifier(k).fit(X, y) for k in (1, 3))
        nearest = one.kneighbors(return_distance=False)[:, 0]  # with no query, it leaves each out
        wrong = y[nearest] != y
        assert keys["nearest"] == list(names[nearest])
        assert keys["misclassified"] == set(names[wrong])
        assert keys["leave-one-out"] == approx(wrong.mean())
        assert keys["training"] == approx(1 - one.score(X, y))
        assert keys["training-three"] == approx(1 - three.score(X, y))


def test_leaving_each_point_out_does_not_give_the_training_error():
    for given, keys in draws("knn-leave-one-out"):
        X, y = np.array(given.points), np.array(given.y)
        gaps, near = KNeighborsClassifier(4).fit(X, y).kneighbors()
        if (gaps[:, 2] < gaps[:, 3]).all():
            votes = y[near[:, :3]].sum(axis=1) > 1
            assert keys["training-three"] != approx((votes != y).mean())
