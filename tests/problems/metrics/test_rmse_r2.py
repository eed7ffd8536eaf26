import numpy as np
from pytest import approx
from sklearn.metrics import mean_squared_error, r2_score, root_mean_squared_error

from tests.draws import also_decimal


def test_keys_agree_with_scikit_learn_and_r2_is_sometimes_negative():
    negative = 0
    for given, keys in also_decimal("rmse-r2", 200):
        assert keys["residuals"] == approx(np.subtract(given.predictions, given.y))
        assert keys["mse"] == approx(mean_squared_error(given.y, given.predictions))
        assert keys["rmse"] == approx(root_mean_squared_error(given.y, given.predictions))
        assert keys["r2"] == approx(r2_score(given.y, given.predictions))
        negative += keys["r2"] < 0
    assert negative > 20
