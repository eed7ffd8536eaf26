"""k-means by Lloyd's algorithm. Clusters count from 0; a tie or an empty cluster is undefined."""

from collections.abc import Sequence
from typing import NamedTuple

from sympy import Expr

from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import Rows, Vec, argmin, rows, total
from mlexam.solvers.statistics import centroid


class Clustering(NamedTuple):
    labels: list[int]
    centres: list[Vec]
    cost: Expr


def assign(points: Rows, centres: Rows) -> list[int]:
    """The index of each point's nearest centre.

    >>> assign([[0], [1], [5]], [[0], [4]])
    [0, 0, 1]
    """
    means = rows(centres)
    return [argmin(squared_euclidean(x, c) for c in means) for x in rows(points)]


def members(points: Rows, labels: Sequence[int], j: int) -> list[Vec]:
    """The points of cluster j.

    >>> members([[0], [1], [5]], [0, 0, 1], 0)
    [[0], [1]]
    """
    return [x for x, label in zip(rows(points), labels, strict=True) if label == j]


def update(points: Rows, labels: Sequence[int], k: int) -> list[Vec]:
    """The mean of each of the k clusters.

    >>> update([[0], [1], [5]], [0, 0, 1], k=2)
    [[1/2], [5]]
    """
    X = rows(points)
    return [centroid(members(X, labels, j)) for j in range(k)]


def errors(points: Rows, labels: Sequence[int], centres: Rows) -> Vec:
    """The squared distance from each point to its own cluster's centre.

    >>> errors([[0], [2], [5]], [0, 0, 1], [[1], [5]])
    [1, 1, 0]
    """
    means = rows(centres)
    return [squared_euclidean(x, means[j]) for x, j in zip(rows(points), labels, strict=True)]


def cost(points: Rows, labels: Sequence[int], centres: Rows) -> Expr:
    """The sum of those squared distances: scikit-learn's inertia.

    >>> cost([[0], [2], [5]], [0, 0, 1], [[1], [5]])
    2
    """
    return total(errors(points, labels, centres))


def fit(points: Rows, centres: Rows) -> Clustering:
    """Assign and update from the starting centres until nothing moves.

    >>> fit([[0], [2], [3], [9]], [[0], [3]])
    Clustering(labels=[0, 0, 0, 1], centres=[[5/3], [9]], cost=14/3)
    """
    X, means = rows(points), rows(centres)
    while True:  # exact costs fall strictly, so no partition comes twice
        labels = assign(X, means)
        moved = update(X, labels, len(means))
        if moved == means:
            return Clustering(labels, means, cost(X, labels, means))
        means = moved
