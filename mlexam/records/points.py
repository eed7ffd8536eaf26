"""Adding up points."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm


def total(points: Iterable[Fraction]) -> Fraction:
    """The sum, several times more quickly than by adding fractions one at a time.

    >>> total([Fraction(1, 2), Fraction(2, 3)]), total([])
    (Fraction(7, 6), Fraction(0, 1))
    """
    ratios = [one.as_integer_ratio() for one in points]
    common = lcm(*{q for _, q in ratios})
    return Fraction(sum([p * (common // q) for p, q in ratios]), common)
