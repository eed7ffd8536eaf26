import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as oracle
from sympy import Rational

from mlexam.solvers import Undefined, metrics


def test_the_regression_examples_in_the_scikit_learn_docs():
    """rmse-r2-sklearn-doc: the docs of mean_squared_error and r2_score."""
    y, predictions = [3, -0.5, 2, 7], [2.5, 0, 2, 8]
    assert metrics.mse(y, predictions) == Rational("0.375")
    assert float(metrics.rmse(y, predictions)) == approx(0.612, abs=1e-3)
    assert metrics.r2(y, predictions) == Rational(443, 467)
    assert metrics.r2([1, 2, 3], [3, 2, 1]) == -3


def test_r2_of_constant_targets_is_undefined():
    with pytest.raises(Undefined):
        metrics.r2([2, 2], [1, 3])


def test_the_confusion_matrix_in_the_scikit_learn_docs():
    """confusion-sklearn-doc: the docs of confusion_matrix."""
    y, predictions = [2, 0, 2, 2, 0, 1], [0, 0, 2, 2, 0, 2]
    matrix = metrics.confusion_matrix(y, predictions)
    assert matrix.tolist() == [[2, 0, 0], [0, 0, 1], [1, 0, 2]]
    assert metrics.error_rate(y, predictions) == metrics.confusion_error(matrix) == Rational(1, 3)
    with pytest.raises(Undefined, match="never predicted"):
        metrics.precision(matrix, 1)


@pytest.mark.parametrize("seed", range(5))
def test_regression_measures_agree_with_scikit_learn(seed):
    results = np.random.default_rng(seed).normal(size=(2, 8)).round(2)
    assert float(metrics.rmse(*results)) == approx(oracle.mean_squared_error(*results) ** 0.5)
    assert float(metrics.r2(*results)) == approx(oracle.r2_score(*results))


@pytest.mark.parametrize("seed", range(5))
def test_classification_measures_agree_with_scikit_learn(seed):
    order = ["fox", "cat", "dog"]
    results = np.random.default_rng(seed).choice(order, (2, 30))
    matrix = metrics.confusion_matrix(*results, labels=order)
    precision, recall, _, _ = oracle.precision_recall_fscore_support(*results, labels=order)
    assert matrix.tolist() == oracle.confusion_matrix(*results, labels=order).tolist()
    assert float(metrics.error_rate(*results)) == approx(oracle.zero_one_loss(*results))
    assert [float(metrics.recall(matrix, i)) for i in range(3)] == approx(recall)
    assert [float(metrics.precision(matrix, i)) for i in range(3)] == approx(precision)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: metrics.mse([1, 2], [1]), "2 true values but 1"),
        (lambda: metrics.confusion_matrix("ab", "ac", labels="ab"), "lacks the class 'c'"),
        (lambda: metrics.confusion_matrix("ab", "ab", labels="aba"), "twice"),
        (lambda: metrics.confusion_error([[1, 2]]), "square"),
        (lambda: metrics.recall([[1, -2], [0, 1]], 0), "negative"),
        (lambda: metrics.precision([[1, 2], [0, 1]], 2), "no class 2"),
    ],
)
def test_malformed_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
