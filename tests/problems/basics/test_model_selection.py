import numpy as np
from pytest import approx

from tests.draws import also_decimal, draws


def test_keys_agree_with_numpy():
    for given, keys in also_decimal("model-selection"):
        best = np.argmin(given.validation)
        assert keys["choice"] == "ABCDE"[best]
        assert keys["report"] == approx(given.test[best] / 100)
        assert keys["mistakes"] == approx(given.test[best] * given.future / 100)
        training, validation = given.other
        assert validation > max(given.validation)
        wide_gap = validation - training > training
        assert keys["diagnosis"] == ("overfitting" if wide_gap else "underfitting")


def test_the_other_sets_would_choose_other_models():
    for given, _ in draws("model-selection", 100):
        assert len({np.argmin(e) for e in (given.training, given.validation, given.test)}) == 3
