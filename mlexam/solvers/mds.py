"""Multidimensional scaling: points whose distances match a square table of distances, D."""

from itertools import combinations
from typing import NamedTuple

from sympy import Expr, Matrix

from mlexam.solvers import linalg
from mlexam.solvers._pairwise import distance_table, spectrum
from mlexam.solvers.distances import Metric, euclidean
from mlexam.solvers.exact import Rows, Undefined, Vec, exact, rows
from mlexam.solvers.statistics import mean


class Embedding(NamedTuple):
    """A row of coordinates per point, and an eigenvalue per axis. An axis's sign is arbitrary."""

    coordinates: list[list[float]]
    eigenvalues: list[float]


def pairwise(points: Rows, metric: Metric = euclidean) -> list[Vec]:
    """The square table of distances between points.

    >>> pairwise([(0, 0), (3, 4)])
    [[0, 5], [5, 0]]
    """
    X = rows(points)
    D = [[exact(0)] * len(X) for _ in X]
    for i, j in combinations(range(len(X)), 2):
        D[i][j] = D[j][i] = metric(X[i], X[j])
    return D


def pairs(D: Rows) -> Vec:
    """Each pair's distance once, in the order AB, AC, ..., BC, and so on.

    >>> pairs([[0, 3, 4], [3, 0, 5], [4, 5, 0]])
    [3, 4, 5]
    """
    return [d for i, row in enumerate(distance_table(D)) for d in row[i + 1 :]]


def stress(D: Rows, embedding: Rows) -> Expr:
    """The raw stress: the sum of (embedded distance - given distance)², with each pair once.

    >>> stress([[0, 3, 4], [3, 0, 5], [4, 5, 0]], embedding=[[0], [-2], [3]])
    2
    """
    table, points = rows(D), rows(embedding)
    if len(points) != len(table):
        raise ValueError(f"the table has {len(table)} points, and the embedding {len(points)}")
    return linalg.squared_norm(linalg.subtract(pairs(pairwise(points)), pairs(table))).expand()


def double_centre(D: Rows) -> Matrix:
    """B = -JD²J/2, where J centres and D is squared entry by entry: the centred points' XXᵀ.

    >>> double_centre([[0, 4], [4, 0]])
    Matrix([
    [ 4, -4],
    [-4,  4]])
    """
    squares = [[(d**2).expand() for d in row] for row in distance_table(D)]
    means = [mean(row) for row in squares]
    grand, n = mean(means), len(means)
    return Matrix(
        [[(means[i] + means[j] - grand - squares[i][j]) / 2 for j in range(n)] for i in range(n)]
    )


def classical(D: Rows, dims: int = 2) -> Embedding:
    """Torgerson's scaling: B's leading eigenvectors, each times the root of its eigenvalue.

    It is in floating point, and does not in general minimise the stress. Undefined if one of
    those eigenvalues is not positive, or equals the first that is left out. Where two that are
    kept are equal, as for a square, the embedding is one of its rotations.

    >>> [round(x, 6) for (x,) in classical([[0, 1, 5], [1, 0, 4], [5, 4, 0]], dims=1).coordinates]
    [2.0, 1.0, -3.0]
    """
    # Floats first, since exact sums of many different roots only grow.
    table = [[float(d) for d in row] for row in distance_table(D)]
    values, vectors = spectrum(double_centre(table))
    if not 0 < dims < len(values):
        raise ValueError(f"{len(values)} points cannot fill {dims} dimensions")
    if values[dims - 1] <= 0:
        raise Undefined(f"the distances fill fewer than {dims} dimensions")
    if values[dims - 1] == values[dims]:
        raise Undefined("a tie for the last axis")
    axes = [[x * values[i] ** 0.5 for x in vectors[i]] for i in range(dims)]
    return Embedding([list(point) for point in zip(*axes, strict=True)], values[:dims])
