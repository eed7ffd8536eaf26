import re

import numpy as np
from pytest import approx
from sklearn.svm import SVC

from tests.draws import also_decimal
from tests.problems.persisting import solution


def test_keys_agree_with_scikit_learn():
    for given, keys in also_decimal("svm-margin"):
        model = SVC(kernel="linear", C=1e4, tol=1e-9).fit(given.points, given.y)
        weights = np.r_[model.coef_[0], model.intercept_]
        # Both definitions agree: a positive multiplier, and a place on the margin.
        touching = np.flatnonzero(given.y * model.decision_function(given.points) < 1.2)
        assert sorted(model.support_[abs(model.dual_coef_[0]) > 1e-4]) == touching.tolist()
        assert keys["support"] == {"ABCDEFG"[i] for i in touching}
        assert keys["boundary"] / keys["boundary"][2] == approx(weights / weights[2], abs=1e-3)
        assert keys["weights"] == approx(weights, abs=1e-3)
        half = 1 / np.linalg.norm(model.coef_)
        assert keys["margin"] == approx(2 * half if given.margin == "full" else half, rel=1e-4)


def test_the_solution_says_how_to_find_the_support_vectors():
    assert "shortest segment from one hull to the other" in solution("svm-margin", "support", 0)[2]


def test_the_solution_finds_the_normal_from_two_support_vectors():
    ways = set()
    for seed in range(12):
        given, keys, text = solution("svm-margin", "boundary", seed)
        end, start, *printed = re.search(
            r"\$([A-G]) - ([A-G]) = \D*?(-?\d+), (-?\d+)", text
        ).groups()
        i, j = ("ABCDEFG".index(name) for name in (start, end))
        along, (a1, a2, _) = np.subtract(given.points[j], given.points[i]), keys["boundary"]
        assert {start, end} <= keys["support"]
        assert list(map(int, printed)) == along.tolist()
        ways.add(is_edge := given.y[i] == given.y[j])
        assert ("parallel to the edge" in text) == is_edge
        assert along @ ([a1, a2] if is_edge else [-a2, a1]) == 0
    assert ways == {True, False}
