import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.signal import find_peaks

from mlexam.families import drawing, registry
from mlexam.records.figures import Figure
from tests.draws import also_decimal, keys_of

KERNELS = {
    "box": stats.uniform(-1, 2),
    "triangle": stats.triang(0.5, -1, 2),
    "gaussian": stats.norm(),
}


@pytest.mark.parametrize("kernel", KERNELS)
def test_keys_agree_with_scipy(kernel):
    pdf = KERNELS[kernel].pdf
    for given, keys in also_decimal("kde", kernel=kernel):
        gaps, h = given.query - np.array(given.x), float(given.h)
        assert keys["kernels"] == approx(pdf(gaps / h))
        assert keys["density"] == approx(pdf(gaps / h).mean() / h)
        assert keys["wider"] == approx(pdf(gaps / (2 * h)).mean() / (2 * h))


@pytest.mark.parametrize("seed", range(20))
def test_each_bandwidth_is_matched_to_the_curve_that_it_draws(seed):
    draw = drawing.sample(registry.load("kde"), seed)
    (figure,) = (block for block in draw.problem.parts[-1].lead if isinstance(block, Figure))
    curves = {plot.title: np.array(plot.layers[0].through).T for plot in figure.plots}
    sample, matched = draw.given.sample, keys_of(draw.problem)["bandwidths"]
    for h, name, peaks in zip(draw.given.bandwidths, matched, [len(sample), 2, 1], strict=True):
        x, heights = curves[name]
        assert heights == approx(stats.norm.pdf(x[:, None], sample, h).mean(axis=1), abs=1e-4)
        assert len(find_peaks(heights)[0]) == peaks
