import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from mlexam.checker.students import Sitting
from mlexam.families import drawing, registry
from tests.draws import also_decimal, keys_of
from tests.problems.persisting import assert_charged_once


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_keys_agree_with_one_step_of_scikit_learn():
    for given, keys in also_decimal("em-gaussian-mixture"):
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


def test_the_mean_square_less_the_squared_mean_is_correct_when_worked_to_four_figures():
    def rounded(value):
        return float(f"{value:.4g}")

    family = registry.load("em-gaussian-mixture")
    for seed in range(60):
        sitting = Sitting(family, drawing.sample(family, seed))
        r = [rounded(share) for share in keys_of(sitting.problem)["responsibilities"]]
        x = np.array(sitting.given.x)
        mean, square = (rounded(r @ values / rounded(sum(r))) for values in (x, x**2))
        marks = sitting.mark(["", "", "", str(rounded(square - rounded(mean**2)))])
        assert marks[-1].verdict == "correct"


def test_dividing_by_n_is_charged_once():
    def script(given, keys):
        r, x = keys["responsibilities"], np.array(given.x)
        mean = np.mean(r * x)
        return {"weight": r.mean(), "mean": mean, "variance": np.mean(r * (x - mean) ** 2)}

    assert_charged_once("em-gaussian-mixture", "divided-by-n", script)


def test_hard_assignment_is_charged_once():
    def script(given, keys):
        own = np.array(given.x)[keys["responsibilities"] > 0.5]
        return len(own) and {"weight": len(own) / 3, "mean": own.mean(), "variance": own.var()}

    assert_charged_once("em-gaussian-mixture", "hard-assignment", script)
