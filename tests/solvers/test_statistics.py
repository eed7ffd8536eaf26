import numpy as np
import pytest
from pytest import approx
from scipy.stats import median_abs_deviation

from mlexam.solvers import Undefined, statistics
from tests.draws import floats

RULES = [
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
]


@pytest.mark.parametrize("rule", RULES)
def test_quantiles_agree_with_numpy(rule):
    if rule == "closest_observation":
        pytest.importorskip("numpy", minversion="2.0.1")  # earlier ones round a half to odd
    rng = np.random.default_rng(0)
    for n in range(1, 13):
        x = rng.integers(-50, 50, n)
        for p in np.arange(17) / 16:  # exact in binary, so NumPy meets the jumps exactly
            assert float(statistics.quantile(x, p, rule)) == approx(np.quantile(x, p, method=rule))


@pytest.mark.parametrize("n", range(2, 10))
def test_summaries_agree_with_numpy_and_scipy(n):
    rng = np.random.default_rng(n)
    x, w = rng.normal(0, 5, n).round(1), rng.integers(1, 9, n)
    assert float(statistics.mean(x)) == approx(x.mean())
    assert float(statistics.variance(x, ddof=1)) == approx(x.var(ddof=1))
    assert float(statistics.weighted_mean(x, w)) == approx(np.average(x, weights=w))
    assert float(statistics.median(x)) == approx(np.median(x))
    assert float(statistics.median_absolute_deviation(x)) == approx(median_abs_deviation(x))


@pytest.mark.parametrize("n", range(2, 12))
def test_quartiles_as_medians_of_the_halves(n):
    x = np.random.default_rng(n).permutation(40)[:n]
    m = np.median(x)
    for rule, low, high in [("tukey", x <= m, x >= m), ("moore_mccabe", x < m, x > m)]:
        expected = [np.median(x[low]), m, np.median(x[high])]
        assert floats(statistics.quartiles(x, rule)) == approx(expected)


@pytest.mark.parametrize(
    ("rule", "first", "third"),
    [
        ("weibull", 15, 43),
        ("moore_mccabe", 15, 43),
        ("linear", 25.5, 42.5),
        ("tukey", 25.5, 42.5),
        ("hazen", 20.25, 42.75),
    ],
)
def test_quartiles_three_methods(rule, first, third):
    """quartiles-three-methods: Wikipedia, Quartile."""
    x = [6, 7, 15, 36, 39, 40, 41, 42, 43, 47, 49]
    assert floats(statistics.quartiles(x, rule)).tolist() == [first, 40, third]


def test_bad_input_is_refused():
    with pytest.raises(Undefined, match="no values"):
        statistics.median([])
    with pytest.raises(ValueError, match="between 0 and 1"):
        statistics.quantile([1, 2], 25)
    with pytest.raises(ValueError, match="not a quantile rule"):
        statistics.quartiles([1, 2], "middle")
