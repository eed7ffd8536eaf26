"""Exact numbers, and choices among them that refuse to break a tie."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from numbers import Integral
from operator import add
from typing import TypeAlias

from sympy import Add, Expr, Matrix, Mul, Rational

from mlexam.solvers._quick import (
    are_rational,
    comparable,
    integer,
    ratio,
    reciprocal,
    sum_of_ratios,
)

DIGITS = 50

Scalar: TypeAlias = int | float | str | Fraction | Expr
Vector: TypeAlias = Iterable[Scalar]
Rows: TypeAlias = Iterable[Vector] | Matrix
Vec: TypeAlias = list[Expr]


class Undefined(ValueError):
    """The method has no single answer here: a tie, a singular matrix, an empty cluster."""


def exact(x: Scalar) -> Expr:
    """A number as an exact value. A float means the decimal that it prints as.

    >>> exact(0.1), exact("1/3"), exact(2)
    (1/10, 1/3, 2)
    """
    if isinstance(x, Expr):
        return x
    return integer(int(x)) if isinstance(x, (int, Integral)) else _parsed(str(x))


def vector(xs: Vector) -> Vec:
    """Exact entries.

    >>> vector([1, 0.5])
    [1, 1/2]
    """
    if isinstance(xs, Matrix):
        return xs.flat()  # much quicker than entry by entry
    return [x if isinstance(x, Expr) else integer(x) if type(x) is int else exact(x) for x in xs]


def rows(table: Rows) -> list[Vec]:
    """The exact rows of a matrix or a list of points.

    >>> rows([(1, 2), (0.5, 4)])
    [[1, 2], [1/2, 4]]
    """
    return table.tolist() if isinstance(table, Matrix) else [vector(row) for row in table]


def matrix(table: Rows) -> Matrix:
    """An exact matrix.

    >>> matrix([[1, 0.5]])
    Matrix([[1, 1/2]])
    """
    return table if isinstance(table, Matrix) else Matrix(rows(table))


def precise(x: Expr) -> Expr:
    """A rational as it is, and anything else to 50 digits, for closed forms that only grow.

    >>> from sympy import exp
    >>> precise(exp(0)), precise(exp(1))
    (1, 2.7182818284590452353602874713526624977572470937000)
    """
    return x if x.is_Rational else _evaluated(x)


def total(xs: Vector) -> Expr:
    """The sum.

    >>> total([1, "1/2"])
    3/2
    """
    terms = vector(xs)
    if are_rational(terms):
        return sum_of_ratios([(x.p, x.q) for x in terms])
    return reduce(add, terms) if all(x.is_Number for x in terms) else Add(*terms)


def product(xs: Vector) -> Expr:
    """The product.

    >>> product([3, "1/2"])
    3/2
    """
    return Mul(*vector(xs))


def divide(a: Scalar, b: Scalar) -> Expr:
    """`a / b`, which is undefined where SymPy would return an infinity.

    >>> divide(2, 6)
    1/3
    """
    top, bottom = exact(a), exact(b)
    if isinstance(top, Rational) and isinstance(bottom, Rational) and bottom.p:
        return ratio(top.p * bottom.q, top.q * bottom.p)
    if not bottom if bottom.is_Number else bottom.is_zero:  # is_zero is slow on a new number
        raise Undefined("division by zero")
    return top * reciprocal(bottom) if top.is_Rational and bottom.is_Float else top / bottom


def smallest(values: Vector, k: int) -> list[int]:
    """The indices of the k smallest values, smallest first. Undefined if a tie decides them.

    >>> smallest([5, 1, 5, 2], 2)
    [1, 3]
    """
    sizes = [precise(x) for x in vector(values)]
    if not 0 < k <= len(sizes):
        raise Undefined(f"cannot pick {k} of {len(sizes)} values")
    order = sorted(range(len(sizes)), key=comparable(sizes).__getitem__)
    if k < len(order) and _tied(sizes[order[k - 1]], sizes[order[k]]):
        raise Undefined("a tie")
    return order[:k]


def argmin(values: Vector) -> int:
    """The index of the one smallest value.

    >>> argmin([3, 1, 2])
    1
    """
    return smallest(values, 1)[0]


def argmax(values: Vector) -> int:
    """The index of the one largest value.

    >>> argmax([3, 1, 2])
    0
    """
    return argmin(-x for x in vector(values))


@lru_cache(maxsize=1024)
def _parsed(text: str) -> Expr:
    return Rational(Fraction({"True": "1", "False": "0"}.get(text, text)))  # NumPy's booleans


@lru_cache(maxsize=1024, typed=True)  # a problem is posed again for each replay
def _evaluated(x: Expr) -> Expr:
    return x.evalf(DIGITS)


def _tied(a: Expr, b: Expr) -> bool:
    if a.is_Rational and b.is_Rational:
        return a == b
    return bool(abs(a - b) * 10 ** (DIGITS - 10) <= abs(a))
