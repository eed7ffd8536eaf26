import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from mlexam.solvers import Undefined, thresholds


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_a_decision_stump(seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation([0, 0, 0, 1, 1])
    z, query = rng.integers(0, 6, 5) + rng.integers(-6, 7) * y, rng.integers(-6, 12) + 0.25
    stump = DecisionTreeClassifier(max_depth=1).fit(z[:, None], y)
    assert thresholds.separable(z, y) == (stump.score(z[:, None], y) == 1)
    if thresholds.separable(z, y):
        assert float(thresholds.threshold(z, y)) == approx(stump.tree_.threshold[0])
        assert thresholds.classify(z, y, query) == stump.predict([[query]])[0]


def test_classes_that_touch_have_no_threshold():
    with pytest.raises(Undefined, match="no threshold"):
        thresholds.threshold([1, 2, 2, 3], "aabb")


def test_a_query_on_the_threshold_has_no_class():
    with pytest.raises(Undefined, match="on the threshold"):
        thresholds.classify([1, 3], "ab", 2)


@pytest.mark.parametrize(("y", "cause"), [("ab", "lengths differ"), ("abc", "two classes")])
def test_malformed_labels_are_refused(y, cause):
    with pytest.raises(ValueError, match=cause):
        thresholds.separable([1, 2, 3], y)
