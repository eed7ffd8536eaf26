from itertools import dropwhile

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression

from tests.draws import also_decimal
from tests.problems.persisting import assert_costs_once


def test_keys_agree_with_scikit_learn():
    for given, keys in also_decimal("normal-equations"):
        X = np.vander(given.x, 2, increasing=True)
        model = LinearRegression().fit(X[:, 1:], given.y)
        assert keys["gram"] == approx(X.T @ X)
        assert keys["moment"] == approx(X.T @ given.y)
        assert keys["theta"] == approx([model.intercept_, *model.coef_])
        assert keys["prediction"] == approx(model.predict([[given.query]])[0], abs=1e-9)


@pytest.mark.parametrize("first", ["gram", "moment", "theta"])
def test_putting_the_ones_last_costs_once_wherever_it_first_shows(first):
    def script(given):
        X = np.vander(given.x, 2)
        theta = np.linalg.solve(X.T @ X, X.T @ given.y)
        answers = {"gram": X.T @ X, "moment": X.T @ given.y, "theta": theta}
        answers["prediction"] = theta @ [1, given.query]
        return dict(dropwhile(lambda item: item[0] != first, answers.items()))

    assert_costs_once("normal-equations", "ones-last", script)


def test_multiplying_the_sums_costs_once():
    def script(given):
        sx, sy = sum(given.x), sum(given.y)
        gram, moment = [[len(given.x), sx], [sx, sx * sx]], [sy, sx * sy]
        theta = np.linalg.solve(gram, moment).round(9)
        prediction = theta @ [1, given.query]
        return {"gram": gram, "moment": moment, "theta": theta, "prediction": prediction}

    assert_costs_once("normal-equations", "squared-sum", script)
