import numpy as np
from pytest import approx
from scipy.optimize import linprog
from sklearn.tree import DecisionTreeClassifier

from tests.draws import also_decimal
from tests.problems.persisting import commonest_share

FEATURES = {
    "radius": ("$z = x_1^2 + x_2^2$", lambda X: (X**2).sum(axis=1)),
    "product": ("$z = x_1 x_2$", lambda X: X.prod(axis=1)),
    "first": ("$z = x_1^2$", lambda X: X[:, 0] ** 2),
    "second": ("$z = x_2^2$", lambda X: X[:, 1] ** 2),
    "gap": ("$z = |x_1 - x_2|$", lambda X: abs(X @ [1, -1])),
    "sum": ("$z = |x_1 + x_2|$", lambda X: abs(X @ [1, 1])),
}


def separable(X, y):
    signed = np.column_stack([X, np.ones(len(y))]) * (2 * np.array(y) - 1)[:, None]
    return linprog(
        np.zeros(signed.shape[1]), -signed, -np.ones(len(y)), bounds=(None, None)
    ).success


def test_keys_agree_with_a_linear_program_and_a_stump():
    for given, keys in also_decimal("feature-transforms"):
        X = np.array(given.points)
        assert not separable(X, given.y)
        offered = [FEATURES[name] for name in given.offered]
        ((text, f),) = [(text, f) for text, f in offered if separable(f(X), given.y)]
        stump = DecisionTreeClassifier(max_depth=1).fit(f(X)[:, None], given.y)
        assert keys["feature"] == text
        assert keys["values"] == approx(f(X))
        assert keys["threshold"] == approx(stump.tree_.threshold[0])
        assert keys["class"] == given.classes[stump.predict([f(np.array([given.query]))])[0]]


def test_the_threshold_cannot_be_guessed():
    assert commonest_share("feature-transforms", "threshold") < 0.2
