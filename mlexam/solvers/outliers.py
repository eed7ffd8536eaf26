"""Outlier scores. Each is larger for a point that is more unusual."""

from sympy import Expr

from mlexam.solvers import linalg
from mlexam.solvers.distances import Metric, euclidean, squared_euclidean
from mlexam.solvers.exact import Rows, Undefined, Vec, Vector, precise, rows, vector
from mlexam.solvers.statistics import mean


def standardised_distance(x: Vector, means: Vector, deviations: Vector) -> Expr:
    """The sum of the squared z-scores, for features with these means and standard deviations.

    If the features are independent Gaussians, the density falls as this rises.

    >>> standardised_distance([3, 8], means=[1, 2], deviations=[1, 2])
    13
    """
    gaps, spreads = linalg.subtract(x, means), vector(deviations)
    if len(spreads) != len(gaps):
        raise ValueError(f"there are {len(spreads)} standard deviations for {len(gaps)} features")
    if any(spread <= 0 for spread in spreads):
        raise Undefined("a standard deviation that is not positive")
    return linalg.squared_norm(gap / spread for gap, spread in zip(gaps, spreads, strict=True))


def neighbour_distances(points: Rows, k: int, metric: Metric = euclidean) -> list[Vec]:
    """For each point, the distances to its k nearest other points, smallest first.

    A tie for the k-th place changes no distance, so it is allowed.

    >>> neighbour_distances([[0], [1], [5]], k=2)
    [[1, 5], [1, 4], [4, 5]]
    """
    X = rows(points)
    if not 0 < k < len(X):
        raise Undefined(f"cannot pick {k} neighbours among {len(X)} points")
    found: list[Vec] = [[] for _ in X]
    for i, x in enumerate(X):
        for j in range(i):
            distance = metric(x, X[j])
            found[i].append(distance)
            found[j].append(distance)
    return [sorted(row, key=precise)[:k] for row in found]


def neighbour_scores(points: Rows, k: int, metric: Metric = euclidean) -> Vec:
    """The mean of each point's `neighbour_distances`. Its reciprocal measures the local density.

    >>> neighbour_scores([[0], [1], [5]], k=2)
    [3, 5/2, 9/2]
    """
    return [mean(row) for row in neighbour_distances(points, k, metric)]


def reconstruction_error(x: Vector, centre: Vector, directions: Rows) -> Expr:
    """The squared distance from x to the line or plane through `centre` along `directions`.

    The directions need not have unit length or be orthogonal. Undefined if they are dependent.

    >>> reconstruction_error([3, 1], centre=[0, 0], directions=[[1, 1]])
    2
    """
    offset, basis = linalg.subtract(x, centre), rows(directions)
    if not basis:
        return linalg.squared_norm(offset)
    gram = [linalg.apply(basis, u) for u in basis]
    scores = linalg.solve(gram, linalg.apply(basis, offset))
    return squared_euclidean(offset, linalg.apply(linalg.columns(basis), scores))
