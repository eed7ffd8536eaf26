import numpy as np
import pytest
from pytest import approx

from tests.draws import Pinned, also_decimal


def loss(given, theta):
    squares = (np.array(given.y) - theta[0] - theta[1] * np.array(given.x)) ** 2
    whole = squares.mean() if "mean" in given.scaling else squares.sum()
    return whole / 2 if "half" in given.scaling else whole


def gradient(given, theta):
    """Central differences, which are exact for a quadratic."""
    return np.array([(loss(given, theta + h) - loss(given, theta - h)) / 2 for h in np.eye(2)])


@pytest.mark.parametrize("steps", [1, 2])
def test_keys_agree_with_differences_of_the_loss(steps):
    for given, keys in also_decimal("gradient-descent", 50, steps=steps):
        start, rate = np.array(given.start), float(given.rate)
        first = start - rate * gradient(given, start)
        assert keys["loss"] == approx(loss(given, start))
        assert keys["gradient"] == approx(gradient(given, start))
        assert keys["step"] == approx(first)
        assert isinstance(keys, Pinned) or loss(given, first) < loss(given, start)
        if steps == 1:
            assert keys["new-loss"] == approx(loss(given, first))
        else:
            assert keys["second-step"] == approx(first - rate * gradient(given, first))
            shows = abs(keys["second-step"] - first) > np.maximum(0.05, 0.01 * abs(first))
            assert isinstance(keys, Pinned) or shows.all()
