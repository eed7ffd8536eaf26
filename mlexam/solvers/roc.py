"""ROC curves. Labels are 0 or 1, and a score at or above the threshold predicts 1."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sympy import Expr

from mlexam.solvers.exact import Scalar, Vector, divide, exact, total, vector

Point = tuple[Expr, Expr]


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int


def counts_at(y: Sequence[int], scores: Vector, threshold: Scalar) -> Counts:
    """The true and false positives, and the false and true negatives.

    >>> counts_at([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], 0.4)
    Counts(tp=1, fp=1, fn=1, tn=1)
    """
    if not set(y) <= {0, 1}:
        raise ValueError("the labels must be 0 or 1")
    cases = [(bool(s >= exact(threshold)), c) for s, c in zip(vector(scores), y, strict=True)]
    return Counts(*map(cases.count, [(True, 1), (True, 0), (False, 1), (False, 0)]))


def rates(c: Counts) -> Point:
    """The false positive rate, and the true positive rate.

    >>> rates(Counts(3, 1, 1, 4))
    (1/5, 3/4)
    """
    return divide(c.fp, c.fp + c.tn), divide(c.tp, c.tp + c.fn)


def f1(c: Counts) -> Expr:
    """The harmonic mean of precision and recall.

    >>> f1(Counts(3, 1, 2, 4))
    2/3
    """
    return divide(2 * c.tp, 2 * c.tp + c.fp + c.fn)


def curve(y: Sequence[int], scores: Vector) -> list[Point]:
    """The rates from (0, 0), as the threshold falls to each score in turn.

    >>> curve([0, 1], [0.2, 0.7])
    [(0, 0), (0, 1), (1, 1)]
    """
    values = vector(scores)
    falling = sorted(set(values), reverse=True)
    return [(exact(0), exact(0)), *(rates(counts_at(y, values, t)) for t in falling)]


def area(points: Sequence[Point]) -> Expr:
    """Under straight lines through the points.

    >>> area(curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]))
    3/4
    """
    return total((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(points))
