"""Distances between points. Two points of different lengths raise `ValueError`."""

from collections.abc import Callable

from sympy import Expr

from mlexam.solvers._quick import are_rational, sum_of_ratios
from mlexam.solvers.exact import Vec, Vector, divide, total, vector
from mlexam.solvers.linalg import dot, norm, squared_norm, subtract

Metric = Callable[[Vector, Vector], Expr]


def manhattan(u: Vector, v: Vector) -> Expr:
    """The L1 distance.

    >>> manhattan([0, 0], [3, -4])
    7
    """
    return total(abs(d) for d in subtract(*_pair(u, v)))


def squared_euclidean(u: Vector, v: Vector) -> Expr:
    """The square of the L2 distance, which ranks points in the same order.

    >>> squared_euclidean([0, 0], [3, -4])
    25
    """
    a, b = _pair(u, v)
    if are_rational(a) and are_rational(b):
        pairs = zip(a, b, strict=True)
        return sum_of_ratios([((x.p * y.q - y.p * x.q) ** 2, (x.q * y.q) ** 2) for x, y in pairs])
    return squared_norm(subtract(a, b))


def euclidean(u: Vector, v: Vector) -> Expr:
    """The L2 distance.

    >>> euclidean([0, 0], [3, -4])
    5
    """
    return norm(subtract(*_pair(u, v)))


def cosine_similarity(u: Vector, v: Vector) -> Expr:
    """The cosine of the angle between two vectors. Undefined if either is zero.

    >>> cosine_similarity([3, 4], [1, 0])
    3/5
    """
    a, b = _pair(u, v)
    return divide(dot(a, b), norm(a) * norm(b))


def cosine(u: Vector, v: Vector) -> Expr:
    """The cosine distance: one minus the similarity.

    >>> cosine([3, 4], [1, 0])
    2/5
    """
    return 1 - cosine_similarity(u, v)


def _pair(u: Vector, v: Vector) -> tuple[Vec, Vec]:
    a, b = vector(u), vector(v)
    if len(a) != len(b):
        raise ValueError(f"the points differ in length: {len(a)} and {len(b)}")
    return a, b
