import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score

from mlexam.solvers import regression, validation
from tests.draws import floats


def least_squares(X, y, query):
    return regression.predict(regression.least_squares(regression.design(X), y), query)


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, y, k = rng.integers(-20, 21, (11, 2)), rng.integers(-9, 10, 11), int(rng.integers(2, 12))
    assert validation.k_fold(11, k) == [list(fold) for _, fold in KFold(k).split(X)]

    splits, model = KFold(k, shuffle=True, random_state=seed), LinearRegression()
    folds = [fold for _, fold in splits.split(X)]
    errors = -cross_val_score(model, X, y, cv=splits, scoring="neg_mean_squared_error")
    predictions = validation.held_out_predictions(least_squares, X, y, folds)
    assert floats(predictions) == approx(cross_val_predict(model, X, y, cv=splits))
    assert floats(validation.fold_errors(y, predictions, folds)) == approx(errors)
    error = validation.cross_validation_error(least_squares, X, y, folds)
    assert float(error) == approx(errors.mean())


def test_labels_can_be_scored_by_another_error():
    def mistakes(true, predicted):
        return sum(a != b for a, b in zip(true, predicted, strict=True))

    assert validation.fold_errors("abab", "aaba", [[0, 1], [2, 3]], mistakes) == [1, 2]


@pytest.mark.parametrize("folds", [[[0, 1, 2]], [[0, 1], [1, 2]], [[0], [1]], [[0, 1, 2], []]])
def test_folds_must_partition_the_samples(folds):
    with pytest.raises(ValueError, match="fold"):
        validation.fold_errors([1, 2, 3], [1, 2, 3], folds)


@pytest.mark.parametrize("k", [1, 4])
def test_the_number_of_folds_is_checked(k):
    with pytest.raises(ValueError, match="from 2 to n = 3"):
        validation.k_fold(3, k)
