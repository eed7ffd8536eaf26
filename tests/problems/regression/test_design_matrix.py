import numpy as np
from sklearn.preprocessing import add_dummy_feature

from mlexam.problems.regression.design_matrix import Given
from tests.draws import also_decimal, pinned
from tests.problems.persisting import assert_costs_once

SIZES = [(50, 6), (50, 7), (7, 50), (6, 6), (7, 7), (50, 50)]


def test_keys_agree_with_numpy():
    for given, keys in also_decimal("design-matrix"):
        X, larger = add_dummy_feature(given.examples), add_dummy_feature(np.zeros(given.larger))
        invertible = np.linalg.matrix_rank(X) == X.shape[1]
        assert np.array_equal(keys["design"], X)
        assert list(keys["targets"]) == given.y
        assert keys["invertible"] == ("invertible" if invertible else "not invertible")
        shapes = larger.shape, (larger.T @ larger).shape
        assert keys["shapes"] == [rf"${rows} \times {columns}$" for rows, columns in shapes]


def test_the_house_table_in_the_foundations_notes_is_not_invertible():
    houses = [[2104, 5, 1, 45], [1416, 3, 2, 40], [1534, 3, 2, 30], [852, 2, 1, 36]]
    names, prices = ["Size", "Bedrooms", "Floors", "Age"], [460, 232, 315, 178]
    given = Given("Houses.", names, houses, "Price", prices, 4, (50, 6), SIZES)
    keys = pinned("design-matrix", given)
    assert keys["design"].shape == (4, 5)
    assert keys["invertible"] == "not invertible"


def test_leaving_out_the_ones_costs_once():
    def script(given):
        X, (m, n) = np.array(given.examples), given.larger
        if np.linalg.matrix_rank(add_dummy_feature(X)) <= X.shape[1]:
            return None
        shapes = ", ".join("ABCDEF"[given.sizes.index(size)] for size in [(m, n), (n, n)])
        return {"design": X, "shapes": shapes}

    assert_costs_once("design-matrix", "no-ones", script)
