import re

import numpy as np
from pytest import approx

from mlexam.families import drawing
from mlexam.problems.math.chain_rule import Given, pose
from tests.draws import also_decimal


def as_function(text, variable):
    """The printed formula as NumPy code, so that neither SymPy nor our grammar has a part in it."""
    code = re.sub(r"(\d)([a-z])", r"\1*\2", text).replace("^", "**")
    return eval(f"lambda {variable}: {code}", {"e": np.e, "ln": np.log, "sqrt": np.sqrt})


def slope(f, at):
    """The complex-step derivative, which is exact to rounding."""
    return f(at + 1e-20j).imag / 1e-20


def test_keys_agree_with_numerical_derivatives():
    for given, keys in also_decimal("chain-rule"):
        f, g = as_function(given.outer, "y"), as_function(given.inner, "x")
        near = given.point + 1 / 64

        def z(x, f=f, g=g):
            return f(g(x))

        assert keys["outer"](y=1.75) == approx(slope(f, 1.75))
        assert keys["inner"](x=1.75) == approx(slope(g, 1.75))
        assert keys["chain"](x=near) == approx(slope(z, near))
        assert keys["value"] == approx(slope(z, given.point))


def test_the_working_brackets_an_outer_derivative_that_is_a_sum():
    given = Given("Two stages.", "2y^2", "Bring the power down.", "3x^3 - x + 1", 1)
    line = drawing.pin(pose, given).problem.parts[2].work[-1].markup
    assert re.search(r"= \\left\(12 ?x.* \+ 4\\right\) \\cdot \\left\(9 ?x", line), line
