import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.neighbors import KernelDensity

from mlexam.solvers import Undefined, density
from tests.draws import floats


@pytest.mark.parametrize("seed", range(10))
def test_histograms_agree_with_numpy_and_scipy(seed):
    rng = np.random.default_rng(seed)
    edges = np.cumsum(rng.integers(1, 4, 5))
    x = rng.integers(edges[0], edges[-1] + 1, 20)
    counts = density.histogram(x, edges)
    assert counts == np.histogram(x, edges)[0].tolist()
    heights = np.histogram(x, edges, density=True)[0]
    assert floats(density.histogram_density(counts, edges)) == approx(heights)
    low, high = np.sort(rng.uniform(-1, 15, 2).round(1))
    model = stats.rv_histogram((heights, edges), density=True)
    area = density.histogram_probability(counts, edges, low, high)
    assert float(area) == approx(model.cdf(high) - model.cdf(low))


@pytest.mark.parametrize(
    ("name", "theirs", "stretch"),
    [
        ("box", "tophat", 1),
        ("parzen", "tophat", 0.5),
        ("triangle", "linear", 1),
        ("epanechnikov", "epanechnikov", 1),
        ("gaussian", "gaussian", 1),
    ],
)
def test_kde_agrees_with_scikit_learn(name, theirs, stretch):
    rng = np.random.default_rng(0)
    x, at = rng.normal(0, 2, 9).round(1), rng.normal(0, 2, 8).round(1) + 0.01
    model = KernelDensity(kernel=theirs, bandwidth=1.5 * stretch).fit(x[:, None])
    found = [density.kde(x, point, 1.5, name) for point in at]
    assert floats(found) == approx(np.exp(model.score_samples(at[:, None])))


def test_a_box_includes_its_edges():
    assert density.kde([0, 4], at=2, h=2, name="box") * 4 == 1


def test_kde_six_points():
    """kde-six-points: the Python documentation of statistics.kde."""
    x = [-2.1, -1.3, -0.4, 1.9, 5.1, 6.2]
    thousandths = [2, 9, 31, 70, 111, 125, 110, 86, 68, 59, 66, 82, 82, 58, 28, 9, 2]
    assert [round(1000 * float(density.kde(x, at, 1.5))) for at in range(-6, 11)] == thousandths


def test_the_exponential_agrees_with_scipy():
    x = np.random.default_rng(0).exponential(3, 8).round(1)
    rate, model = density.exponential_rate(x), stats.expon(*stats.expon.fit(x, floc=0))
    for at in (-1, 0, 0.5, 7):
        assert float(density.exponential(at, rate)) == approx(model.pdf(at))
        assert float(density.exponential_tail(at, rate)) == approx(model.sf(at))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: density.histogram([5], [0, 2]), Undefined, "outside the bins"),
        (lambda: density.histogram([1], [2, 0]), ValueError, "increasing"),
        (lambda: density.histogram_density([1, 2], [0, 2]), ValueError, "2 counts for 1 bins"),
        (lambda: density.histogram_density([0], [0, 2]), Undefined, "zero"),
        (lambda: density.histogram_probability([1], [0, 2], 2, 1), ValueError, "backwards"),
        (lambda: density.kde([1], 0, h=0), ValueError, "bandwidth"),
        (lambda: density.kde([1], 0, 1, "bell"), ValueError, "not a kernel"),
        (lambda: density.exponential(1, rate=0), Undefined, "rate"),
        (lambda: density.exponential_rate([-1, 3]), ValueError, "negative"),
    ],
)
def test_bad_input_is_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
