import numpy as np
import pytest
from pytest import approx
from scipy.linalg import null_space
from sklearn.decomposition import PCA

from tests.draws import also_decimal
from tests.problems.persisting import assert_charged_once


def test_keys_agree_with_scikit_learn_on_data_with_those_components():
    for given, keys in also_decimal("pca-reconstruction"):
        V = np.array(given.directions) / np.linalg.norm(given.directions[0])
        k, d = V.shape
        spokes = np.vstack([V, null_space(V).T]) * np.sqrt(d * np.array(given.variances))[:, None]
        X = given.mean + np.vstack([spokes, -spokes])
        model = PCA(k).fit(X)
        z = model.transform([given.x])
        rebuilt = model.inverse_transform(z)[0]
        residuals = X - model.inverse_transform(model.transform(X))
        assert np.atleast_1d(keys["scores"]) == approx(z[0] @ model.components_ @ V.T)
        assert keys["reconstruction"] == approx(rebuilt, abs=1e-9)
        assert keys["error"] == approx(((given.x - rebuilt) ** 2).sum())
        assert keys["variance-kept"] == approx(model.explained_variance_ratio_.sum())
        assert keys["mean-error"] == approx((residuals**2).sum(axis=1).mean())


@pytest.mark.parametrize("slip", ["not-centred", "not-unit"])
def test_a_wrong_projection_is_charged_once(slip):
    def script(given, keys):
        x, V, mean = np.array(given.x), np.array(given.directions), np.array(given.mean)
        if slip == "not-centred":
            V, mean = V / np.linalg.norm(V[0]), 0
        z = V @ (x - mean)
        rebuilt = mean + z @ V
        return {"scores": z.squeeze(), "reconstruction": rebuilt, "error": sum((x - rebuilt) ** 2)}

    assert_charged_once("pca-reconstruction", slip, script)
