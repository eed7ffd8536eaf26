"""The arithmetic that goes round SymPy, against SymPy."""

import random

import pytest
from sympy import Add, Float, Rational, Symbol, sqrt

from mlexam.solvers import distances, linalg
from mlexam.solvers.exact import divide, smallest, total


def numbers(rng, count):
    others = (Float(rng.uniform(-9, 9), 50), sqrt(2), Symbol("x"))
    found = [Rational(rng.randint(-12, 12), rng.choice([1, 1, 2, 3, 10])) for _ in range(count)]
    return found if rng.random() < 0.7 else [*found[1:], rng.choice(others)]


@pytest.mark.parametrize("seed", range(5))
def test_sums_are_sympys(seed):
    rng = random.Random(seed)
    for count in [1, 2, 5] * 20:
        u, v = numbers(rng, count), numbers(rng, count)
        pairs = list(zip(u, v, strict=True))
        for ours, terms in (
            (total(u), u),
            (linalg.dot(u, v), [a * b for a, b in pairs]),
            (linalg.squared_norm(u), [a**2 for a in u]),
            (distances.squared_euclidean(u, v), [(a - b) ** 2 for a, b in pairs]),
        ):
            assert ours == (sum(terms) if all(x.is_Number for x in terms) else Add(*terms))


def test_fractions_sort_as_sympy_sorts_them():
    rng = random.Random(0)
    for _ in range(50):
        values = [Rational(rng.randint(-30, 30), rng.randint(1, 9)) for _ in range(6)]
        assert smallest(values, 6) == sorted(range(6), key=values.__getitem__)


def test_a_fraction_over_a_float_is_sympys():
    rng = random.Random(0)
    for digits in [15, 50] * 100:
        top, bottom = Rational(rng.randint(-9, 9), 7), sqrt(rng.uniform(0, 9)).evalf(digits) / 3
        assert divide(top, bottom) == top / bottom
