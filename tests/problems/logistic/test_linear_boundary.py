import numpy as np
from pytest import approx

from tests.draws import also_decimal


def test_keys_agree_with_numpy():
    for given, keys in also_decimal("linear-boundary"):
        b, *w = given.theta
        scores = np.array(given.points) @ w + b
        assert keys["scores"] == approx(scores)
        assert keys["classes"] == [str(int(z > 0)) for z in scores]
        x = np.array([0, 1])
        assert np.c_[x, np.polyval(keys["line"], x)] @ w + b == approx([0, 0])
        assert keys["weights"].any()
        assert np.c_[[1, 1], given.through] @ keys["weights"] == approx([0, 0])
        shaded = np.add(given.through[0], [0, 1 if given.shaded_above else -1])
        oriented = keys["weights"] * np.sign(keys["weights"] @ [1, *shaded])
        assert keys["sign"] == ("positive" if oriented[2] > 0 else "negative")
