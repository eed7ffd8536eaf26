import pytest
from pytest import approx
from sympy import Rational

from mlexam.solvers import Undefined, metrics


def test_the_regression_examples_in_the_scikit_learn_docs():
    y, predictions = [3, -0.5, 2, 7], [2.5, 0, 2, 8]
    assert metrics.mse(y, predictions) == Rational("0.375")
    assert float(metrics.rmse(y, predictions)) == approx(0.612, abs=1e-3)
    assert metrics.r2(y, predictions) == Rational(443, 467)
    assert metrics.r2([1, 2, 3], [3, 2, 1]) == -3


def test_r2_of_constant_targets_is_undefined():
    with pytest.raises(Undefined):
        metrics.r2([2, 2], [1, 3])
