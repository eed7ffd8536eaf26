import numpy as np
from pytest import approx
from scipy.stats import rv_histogram

from tests.draws import draws


def test_keys_agree_with_numpy_and_scipy():
    for given, keys in draws("histogram-density"):
        assert max(given.x) < given.edges[-1]  # NumPy closes the last bin, and the sheet does not
        counts, edges = np.histogram(given.x, given.edges)
        model = rv_histogram((counts / np.diff(edges), edges), density=True)
        low, high = model.cdf(given.interval)
        assert keys["counts"].tolist() == counts.tolist()
        assert keys["density"] == approx(model.pdf(float(given.query)))
        assert keys["probability"] == approx(high - low)
        assert keys["cells"] == np.histogramdd(np.eye(given.features), given.bins)[0].size
