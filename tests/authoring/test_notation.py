"""The digits of a stored key, which are part of its exam's code and so never change."""

import random
from decimal import Context

import pytest
from sympy import Float, exp, log, sqrt

from mlexam.authoring.notation import full
from mlexam.solvers import Undefined


def test_a_real_number_has_the_digits_that_sympy_prints():
    rng = random.Random(0)
    for _ in range(300):
        value = rng.choice([exp, log])(rng.randint(2, 99)) * rng.choice([-3, 1, 10**-30, 10**30])
        value = rng.choice([value, value.evalf(15), value.evalf(50), value.evalf(80)])
        digits = Context(prec=40).create_decimal(str(value.evalf(45)))
        assert full(value) == f"{digits:.39e}"


def test_a_tiny_number_is_zero():
    assert full(Float("1e-400")) == full(Float(0)) == "0"


@pytest.mark.parametrize("value", [Float("1e400"), exp(1000), sqrt(-2) + 1, log(0)])
def test_a_number_of_no_ordinary_size_is_undefined(value):
    with pytest.raises(Undefined):
        full(value)
