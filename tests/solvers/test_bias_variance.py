import numpy as np
import pytest
from pytest import approx

from mlexam.solvers import bias_variance


@pytest.mark.parametrize("seed", range(10))
def test_the_terms_add_up_to_the_error_over_every_outcome(seed):
    predictions = np.random.default_rng(seed).integers(0, 99, 6) / 10
    terms = bias_variance.decompose(predictions, 4, 2.25)
    error = np.mean([(predictions - target) ** 2 for target in (2.5, 5.5)])
    expected = [(predictions.mean() - 4) ** 2, predictions.var(), 2.25, error]
    assert list(map(float, terms)) == approx(expected)


def test_malformed_input_is_refused():
    with pytest.raises(ValueError, match="no predictions"):
        bias_variance.decompose([], 1)
    with pytest.raises(ValueError, match="negative"):
        bias_variance.decompose([1], 1, -1)
