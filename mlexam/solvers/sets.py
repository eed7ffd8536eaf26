"""Similarities of binary vectors, and association rules over baskets of items."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sympy import Expr

from mlexam.solvers.exact import Scalar, Undefined, divide, exact, total


class Agreement(NamedTuple):
    """How many places have a 1 in both vectors, the first alone, the second alone, or neither."""

    both: Scalar
    first: Scalar
    second: Scalar
    neither: Scalar


def agreement(x: Sequence[int], y: Sequence[int]) -> Agreement:
    """The four counts of two binary vectors.

    >>> agreement([1, 1, 0, 0, 0], [1, 0, 0, 0, 0])
    Agreement(both=1, first=1, second=0, neither=3)
    """
    if not {*x, *y} <= {0, 1}:
        raise ValueError("the entries must be 0 or 1")
    pairs = list(zip(x, y, strict=True))
    return Agreement(*map(pairs.count, [(1, 1), (1, 0), (0, 1), (0, 0)]))


def simple_matching(counts: Agreement) -> Expr:
    """The share of the places where they agree.

    >>> simple_matching(Agreement(1, 1, 0, 3))
    4/5
    """
    return divide(total([counts.both, counts.neither]), total(counts))


def jaccard(counts: Agreement) -> Expr:
    """The same, leaving out the places where both are 0.

    >>> jaccard(Agreement(1, 1, 0, 3))
    1/2
    """
    return divide(counts.both, total(counts[:3]))


def cosine(counts: Agreement) -> Expr:
    """The cosine of the angle between the vectors.

    >>> cosine(Agreement(1, 3, 0, 3))
    1/2
    """
    lengths = total([counts.both, counts.first]) * total([counts.both, counts.second])
    if lengths < 0:
        raise Undefined("a negative count")
    return divide(counts.both, lengths ** exact("1/2"))


def support(baskets: Sequence[Collection[object]], items: Collection[object]) -> Expr:
    """The share of the baskets that hold all the items.

    >>> support(["ab", "abc", "b"], "ab")
    2/3
    """
    return divide(sum(all(item in basket for item in items) for basket in baskets), len(baskets))
