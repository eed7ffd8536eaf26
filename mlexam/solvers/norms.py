"""The Lp family of norms."""

import math

from sympy import Expr

from mlexam.solvers.exact import Scalar, Vector, exact, total, vector


def lp(v: Vector, p: Scalar) -> Expr:
    """The p-th root of the sum of |v_j|^p, or the largest |v_j| for p = `math.inf`.

    Below p = 1 this is a penalty but not a true norm, since it breaks the triangle inequality.

    >>> lp([3, -4], 1), lp([3, -4], 2), lp([3, -4], math.inf), lp([1, -4], "1/2")
    (7, 5, 4, 9)
    """
    sizes = [abs(entry) for entry in vector(v)]
    if p in (math.inf, "inf"):
        return max(sizes, default=exact(0))
    if p == -math.inf or (power := exact(p)) <= 0:
        raise ValueError("p must be positive")
    return total(size**power for size in sizes) ** (1 / power)
