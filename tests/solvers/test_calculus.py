import numpy as np
import pytest
from pytest import approx
from sympy import Symbol, exp, log, sqrt

from mlexam.solvers import Undefined, calculus

x, y = Symbol("x"), Symbol("y")
OUTERS = [(y**3, lambda v: v**3), (exp(-y), lambda v: np.exp(-v)), (log(y), np.log)]


@pytest.mark.parametrize("seed", range(12))
def test_the_chain_rule_agrees_with_a_complex_step(seed):
    a, b, c, point = (int(v) for v in np.random.default_rng(seed).integers(1, 4, 4))
    outer, f = OUTERS[seed % len(OUTERS)]
    inner = a * x**2 + b * x + c
    slope = calculus.chain(calculus.derivative(outer, y), y, inner, calculus.derivative(inner, x))
    stepped = f(np.polyval([a, b, c], point + 1e-20j))
    value = calculus.value_at(calculus.compose(outer, y, inner), x, point)
    assert float(value) == approx(stepped.real, abs=0, rel=1e-9)
    assert float(calculus.value_at(slope, x, point)) == approx(stepped.imag * 1e20, abs=0, rel=1e-9)


@pytest.mark.parametrize(("f", "point"), [(1 / x, 0), (log(x), 0), (sqrt(x), -1), (x + y, 1)])
def test_a_value_that_is_not_a_real_number_is_undefined(f, point):
    with pytest.raises(Undefined, match="no real value"):
        calculus.value_at(f, x, point)
