import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from tests.draws import draws


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_keys_agree_with_one_step_of_scikit_learn():
    for given, keys in draws("em-gaussian-mixture", 60):
        x = np.array(given.x, dtype=float)[:, None]
        weights = [float(given.weight), float(1 - given.weight)]
        model = GaussianMixture(
            2,
            max_iter=1,
            reg_covar=0,
            init_params="random",
            random_state=0,
            weights_init=weights,
            means_init=np.array(given.means)[:, None],
            precisions_init=np.full((2, 1, 1), 1 / given.variance),
        ).fit(x)
        joint = weights * norm.pdf(x, given.means, np.sqrt(given.variance))
        assert keys["responsibilities"] == approx(joint[:, 0] / joint.sum(axis=1))
        assert keys["weight"] == approx(model.weights_[0])
        assert keys["mean"] == approx(model.means_[0, 0])
        assert keys["variance"] == approx(model.covariances_[0, 0, 0])
