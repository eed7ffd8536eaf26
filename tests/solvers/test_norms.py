import math

import numpy as np
import pytest
from pytest import approx

from mlexam.solvers import norms


@pytest.mark.parametrize("p", [0.5, 1, 1.5, 2, 3, 4, math.inf])
def test_agrees_with_numpy(p):
    for v in np.random.default_rng(0).integers(-20, 21, (10, 4)) / 2:
        assert float(norms.lp(v, p)) == approx(np.linalg.norm(v, p))


@pytest.mark.parametrize("p", [0, -1, -math.inf])
def test_p_must_be_positive(p):
    with pytest.raises(ValueError, match="positive"):
        norms.lp([1, 2], p)
