import numpy as np
from pytest import approx

from tests.draws import also_decimal
from tests.problems.persisting import assert_costs_once


def shape_of_product(shapes):
    try:
        rows, columns = np.matmul(*map(np.ones, shapes)).shape
    except ValueError:
        return "It is not defined."
    return rf"${rows} \times {columns}$"


def test_keys_agree_with_numpy():
    commutes = set()
    for given, keys in also_decimal("matrix-product"):
        A, B = np.array(given.A), np.array(given.B)
        assert keys["ab"] == approx(A @ B)
        assert keys["regrouped"] == approx((A @ np.eye(len(B))) @ (B @ given.C))
        assert keys["shape"] == shape_of_product(given.factors)
        if A.shape == B.shape:
            assert keys["ba"] == approx(B @ A)
            assert keys["commute"] == np.allclose(A @ B, B @ A)
            commutes.add(keys["commute"])
        else:
            assert keys["entry"] == approx((B @ A)[given.entry[0] - 1, given.entry[1] - 1])
    assert commutes == {True, False}


def test_pairing_rows_with_rows_costs_once():
    def script(given):
        A, B = np.array(given.A), np.array(given.B)
        answers = {"ab": A @ B.T, "ba": B @ A.T, "regrouped": A @ B.T @ given.C}
        return answers if all((M != M.T).any() for M in (A, B, A @ B.T)) else None

    assert_costs_once("matrix-product", "row-by-row", script, inner=2)
