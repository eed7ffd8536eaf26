import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn.svm import SVC
from sympy import Rational, sqrt, symbols

from mlexam.solvers import Undefined, linalg, svm
from tests.draws import floats

XOR, XOR_LABELS = [[-1, -1], [-1, 1], [1, -1], [1, 1]], [-1, 1, 1, -1]
SQUARE, SQUARE_LABELS = [[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1]


def test_three_points():
    """svm-manning-15-1: Manning, Raghavan and Schütze, example 15.1 (recalled and recomputed)."""
    X, y = [[1, 1], [2, 0], [2, 3]], [-1, -1, 1]
    w, b = svm.fit(X, y)
    assert (w, b) == ([Rational(2, 5), Rational(4, 5)], Rational(-11, 5))
    assert svm.width(w) ** 2 == 5
    assert svm.margins(w, b, X, y) == [1, Rational(7, 5), 1]


def test_xor():
    """svm-xor-kernel: Haykin, Neural Networks (recalled and recomputed)."""
    kernel, x = svm.polynomial(2, offset=1), symbols("x1 x2")
    alpha, b = svm.fit_kernel(XOR, XOR_LABELS, kernel)
    assert [kernel(XOR[0], z) for z in XOR] == [9, 1, 1, 1]
    assert (alpha, b) == ([Rational(1, 8)] * 4, 0)
    assert svm.decision(alpha, b, XOR, XOR_LABELS, kernel, x).expand() == -x[0] * x[1]


def small_grids(count):
    """Crowded enough for ties, repeated points and several points on the margin."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        n = rng.integers(3, 7)
        yield rng.integers(0, 4, (n, 2)), np.r_[-1, 1, rng.choice([-1, 1], n - 2)]


def test_hard_margin_agrees_with_scikit_learn_and_a_linear_programme():
    for X, y in small_grids(120):
        signed = y[:, None] * np.c_[X, np.ones(len(y))]
        if not linprog(np.zeros(3), -signed, -np.ones(len(y)), bounds=(None, None)).success:
            with pytest.raises(Undefined, match="not separable"):
                svm.fit(X, y)
            continue
        model, (w, b) = SVC(kernel="linear", C=1e4, tol=1e-9).fit(X, y), svm.fit(X, y)
        assert floats([*w, b]) == approx([*model.coef_[0], *model.intercept_], abs=1e-4)
        on_margin = np.flatnonzero(y * model.decision_function(X) < 1.001)
        assert svm.support_vectors(X, y) == on_margin.tolist()


def test_a_soft_margin_is_undefined_just_when_its_bias_or_multipliers_can_move():
    seen = set()
    for X, y in small_grids(80):
        w = SVC(kernel="linear", C=0.25, tol=1e-10).fit(X, y).coef_[0]
        kinks = y - X @ w
        slack = np.maximum(0, 1 - y * (X @ w + kinks[:, None])).sum(axis=1)
        best = kinks[slack < slack.min() + 1e-5]
        if np.ptp(best) > 1e-3:
            seen.add("bias")
            with pytest.raises(Undefined, match="range of biases"):
                svm.fit(X, y, C=0.25)
            continue
        found = svm.fit(X, y, C=0.25)
        assert floats([*found.w, found.b]) == approx([*w, best[0]], abs=1e-4)
        w = floats(found.w)
        equations = np.r_[(y[:, None] * X).T, [y], [np.ones(len(y))]]
        values = [*w, 0, w @ w + 0.25 * np.maximum(0, 1 - y * (X @ w + float(found.b))).sum()]
        probe = np.sqrt([2, 3, 5, 7, 11, 13][: len(y)])
        low, high = (
            linprog(c, None, None, equations, values, (0, 0.25)).x for c in (probe, -probe)
        )
        if np.allclose(low, high, atol=1e-6):
            seen.add("unique")
            assert floats(svm.fit_kernel(X, y, linalg.dot, C=0.25).alpha) == approx(low, abs=1e-6)
        else:
            seen.add("multipliers")
            with pytest.raises(Undefined, match="multipliers"):
                svm.fit_kernel(X, y, linalg.dot, C=0.25)
    assert seen == {"bias", "unique", "multipliers"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kernel", "settings", "C"),
    [
        (svm.polynomial(2), {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}, 3),
        (svm.rbf(0.5), {"kernel": "rbf", "gamma": 0.5}, 3),
        (svm.rbf(2), {"kernel": "rbf", "gamma": 2}, None),
    ],
)
def test_kernels_agree_with_scikit_learn(seed, kernel, settings, C):
    X, y = np.random.default_rng(seed).normal(size=(10, 2)).round(2), [0, 1] * 5
    model = SVC(C=C or 1e6, tol=1e-9, **settings).fit(X, y)
    alpha, b = svm.fit_kernel(X, y, kernel, C)
    assert floats(alpha)[model.support_] == approx(abs(model.dual_coef_[0]), rel=1e-3, abs=1e-4)
    score = svm.decision(alpha, b, X, y, kernel, [0.5, 0.25])
    assert float(score) == approx(model.decision_function([[0.5, 0.25]])[0], abs=1e-3)


def test_four_points_on_the_margin_fix_the_line_but_not_the_multipliers():
    assert svm.fit(SQUARE, SQUARE_LABELS) == ([1, 0], -1)
    with pytest.raises(Undefined, match="multipliers"):
        svm.fit_kernel(SQUARE, SQUARE_LABELS, linalg.dot)


def test_irrational_points():
    assert svm.fit([[0, 0], [sqrt(2), sqrt(2)]], [-1, 1]) == ([sqrt(2) / 2] * 2, -1)
    w, b = svm.fit([1, sqrt(2), 3], [-1, 1, 1])
    assert floats([*w, b]) == approx([2 / (2**0.5 - 1), -1 - 2 / (2**0.5 - 1)])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: svm.fit(range(31), [0] * 15 + [1] * 16), "at most 30"),
        (lambda: svm.fit(XOR, [1, 1, 1, 1]), "one class"),
        (lambda: svm.fit(XOR, [1, -1]), "4 examples but 2 labels"),
        (lambda: svm.fit(XOR, XOR_LABELS, C=0), "C must be positive"),
        (lambda: svm.fit_kernel(XOR, XOR_LABELS, svm.polynomial(2, -1)), "semidefinite"),
        (lambda: svm.margins([1], 0, XOR, XOR_LABELS), "2 features where 1"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
