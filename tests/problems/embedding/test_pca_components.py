import re

import numpy as np
import pytest
from pytest import approx
from sklearn.decomposition import PCA

from mlexam.checker.students import Sitting
from mlexam.families import drawing, registry
from tests.draws import also_decimal, keys_of
from tests.problems.persisting import solution, written


def test_keys_agree_with_scikit_learn():
    for given, keys in also_decimal("pca-components"):
        model, n = PCA().fit(given.points), len(given.points)
        rescale = (n - 1) / n if given.divisor == "n" else 1
        direction = keys["direction"] / np.linalg.norm(keys["direction"])
        assert keys["mean"] == approx(model.mean_)
        assert keys["covariance"] == approx(model.get_covariance() * rescale)
        assert keys["eigenvalue"] == approx(model.explained_variance_[0] * rescale)
        assert abs(direction @ model.components_[0]) == approx(1)


def test_the_true_eigenvector_of_a_wrong_matrix_is_carried_past_a_wrong_eigenvalue():
    family = registry.load("pca-components")
    draw = drawing.sample(family, 0)
    C = keys_of(draw.problem)["covariance"] + np.diag([3, 0])
    script = "", C, C.diagonal().max(), np.linalg.eigh(C).eigenvectors[:, -1]
    marks = Sitting(family, draw).mark(list(map(written, script)))
    assert marks[-1].verdict == "carried"


@pytest.mark.parametrize("divisor", ["n", "n - 1"])
def test_the_solution_gives_the_characteristic_equation_with_its_numbers(divisor):
    for seed in range(5):
        _, keys, text = solution("pca-components", "eigenvalue", seed, divisor=divisor)
        T, D = re.search(r"\\lambda\^2 - ([\d.]+) \\lambda \+ ([\d.]+) = 0", text).groups()
        assert "characteristic equation" in text
        assert [1, -float(T), float(D)] == approx(np.poly(keys["covariance"]))


def test_dividing_by_n_for_n_minus_1_costs_one_point():
    family = registry.load("pca-components")
    draw = drawing.sample(family, 0, divisor="n - 1")
    X = np.array(draw.given.points)
    C, v = np.cov(X.T, ddof=0), PCA().fit(X).components_[0]
    script = X.mean(axis=0), C, np.linalg.eigvalsh(C)[-1], v
    marks = Sitting(family, draw).mark(list(map(written, script)))
    assert [mark.score for mark in marks] == [1, 2, 2, 2]
    assert marks[1].slip == "other-divisor"
