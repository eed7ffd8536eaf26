"""Short cuts through SymPy's arithmetic, which give the same values several times more quickly."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import lcm
from typing import TypeGuard

from sympy import Expr, Integer, Rational

# SymPy has a class of its own for each of these numbers but the last two.
_RATIONALS = frozenset(type(Rational(x)) for x in ("-1", "0", "1", "1/2", "2", "1/3"))

integer = lru_cache(maxsize=1024)(Integer)


def ratio(p: int, q: int) -> Expr:
    return integer(p) if q == 1 else Rational(p, q)


def are_rational(xs: Sequence[Expr]) -> TypeGuard[Sequence[Rational]]:
    return _RATIONALS.issuperset(map(type, xs))


def sum_of_ratios(ratios: Iterable[tuple[int, int]]) -> Expr:
    """The sum of p/q for each (p, q).

    >>> sum_of_ratios([(1, 2), (2, 6)])
    5/6
    """
    top, bottom = 0, 1
    for p, q in ratios:
        if q != bottom:
            common = lcm(q, bottom)
            top, bottom = top * (common // bottom), common
        top += p * (bottom // q)
    return ratio(top, bottom)


def comparable(xs: Sequence[Expr]) -> Sequence[Expr | int]:
    """Numbers that sort as these do."""
    if not are_rational(xs):
        return xs
    common = lcm(*[x.q for x in xs])
    return [x.p * (common // x.q) for x in xs]


def squared(x: Expr) -> Expr:
    """Before SymPy takes a power, it works out everything that it could say of the base."""
    return x * x if x.is_Number else x**2


def reciprocal(x: Expr) -> Expr:
    """Of a float, which `1 / x` would take as a power. `x / x` is 1 at its precision."""
    return x / x / x
