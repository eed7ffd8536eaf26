"""Means and variances, plain and weighted."""

from sympy import Expr

from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, divide, exact, total, vector
from mlexam.solvers.linalg import columns, dot


def mean(xs: Vector) -> Expr:
    """The arithmetic mean.

    >>> mean([1, 2, 4])
    7/3
    """
    values = vector(xs)
    return divide(total(values), len(values))


def centroid(points: Rows) -> Vec:
    """The mean of some points, coordinate by coordinate.

    >>> centroid([(0, 0), (2, 1)])
    [1, 1/2]
    """
    coordinates = columns(points)
    if not coordinates:
        raise Undefined("the mean of no points")
    return [mean(column) for column in coordinates]


def deviations(xs: Vector) -> Vec:
    """Each value less the mean.

    >>> deviations([1, 2, 6])
    [-2, -1, 3]
    """
    values = vector(xs)
    centre = mean(values)
    return [x - centre for x in values]


def variance(xs: Vector, ddof: int = 0) -> Expr:
    """The sum of squared deviations over n - ddof.

    >>> variance([1, 2, 6]), variance([1, 2, 6], ddof=1)
    (14/3, 7)
    """
    spread = deviations(xs)
    return divide(dot(spread, spread), len(spread) - ddof)


def weighted_mean(xs: Vector, weights: Vector) -> Expr:
    """The weighted sum over the sum of the weights.

    >>> weighted_mean([0, 4], [1, 3])
    3
    """
    w = vector(weights)
    return divide(dot(w, xs), total(w))


def weighted_variance(xs: Vector, weights: Vector, about: Scalar) -> Expr:
    """The weighted mean of the squared distances from `about`.

    >>> weighted_variance([0, 4], [1, 3], about=3)
    3
    """
    return weighted_mean([(x - exact(about)) ** 2 for x in vector(xs)], weights)
