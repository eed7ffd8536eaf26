from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import RANSACRegressor

from mlexam.solvers import Undefined, ransac
from tests.draws import floats


@pytest.mark.parametrize("seed", range(4))
def test_fit_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x = np.arange(12)
    y = (3 - 2 * x + rng.uniform(-0.3, 0.3, 12)).round(2)
    y[rng.permutation(12)[:4]] += rng.choice([-30, -12, 9, 21], 4, replace=False)
    model = RANSACRegressor(residual_threshold=1, stop_probability=1, random_state=0)
    model.fit(x[:, None], y)
    found = ransac.fit(zip(x, y, strict=True), threshold=1)
    assert found.inliers == np.flatnonzero(model.inlier_mask_).tolist()
    assert floats(found.line) == approx([model.estimator_.intercept_, *model.estimator_.coef_])


def test_only_the_given_samples_are_tried():
    points = [(0, 0), (1, 1), (2, 2), (2, 9)]
    assert ransac.fit(points, 0, samples=[(2, 3), (0, 3)]).inliers == [0, 3]


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("confidence", ["0.5", "0.75", "0.875", "0.99", "0.999"])
def test_trials_agree_with_counting_up(size, confidence):
    for share in (Fraction(k, 10) for k in range(3, 11)):
        fewest = next(n for n in count(1) if 1 - (1 - share**size) ** n >= Fraction(confidence))
        assert ransac.trials_needed(share, size, confidence) == fewest


def test_trials_for_a_very_rare_clean_sample():
    assert ransac.trials_needed(0.01, 8, 0.99) == approx(np.log(100) * 1e16)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: ransac.line_through([1, 2], [1, 3]), Undefined, "same x"),
        (lambda: ransac.fit([(0, 0), (1, 9), (2, 0)], 1), Undefined, "tie"),
        (lambda: ransac.fit([(0, 0), (0, 9)], 1), Undefined, "no sample"),
        (lambda: ransac.fit([(0, 0), (1, 9)], 1, [(0, 2)]), ValueError, "two indices"),
        (lambda: ransac.fit([(0, 0, 1), (1, 9, 1)], 1), ValueError, "two coordinates"),
        (lambda: ransac.trials_needed(0, 2, 0.99), Undefined, "enough"),
        (lambda: ransac.trials_needed(0.5, 2, 1), Undefined, "enough"),
        (lambda: ransac.trials_needed(0.5, 2, 99), ValueError, "confidence"),
    ],
)
def test_bad_input_is_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
