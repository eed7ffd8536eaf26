import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression

from tests.draws import also_decimal


def test_keys_agree_with_scikit_learn():
    for given, keys in also_decimal("normal-equations", 200):
        X = np.vander(given.x, 2, increasing=True)
        model = LinearRegression().fit(X[:, 1:], given.y)
        assert keys["gram"] == approx(X.T @ X)
        assert keys["moment"] == approx(X.T @ given.y)
        assert keys["theta"] == approx([model.intercept_, *model.coef_])
        assert keys["prediction"] == approx(model.predict([[given.query]])[0], abs=1e-9)
