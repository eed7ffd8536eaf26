"""k nearest neighbours. A tie for the k-th place or in the vote is undefined."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from sympy import Expr

from mlexam.solvers.distances import Metric, euclidean
from mlexam.solvers.exact import Rows, Vec, Vector, argmax, rows, smallest, vector
from mlexam.solvers.statistics import mean

Label = TypeVar("Label", bound=Hashable)


def distances(X: Rows, query: Vector, metric: Metric = euclidean) -> Vec:
    """The distance from each row of X to the query.

    >>> distances([[0, 0], [3, 5]], [3, 4])
    [5, 1]
    """
    point = vector(query)
    return [metric(x, point) for x in rows(X)]


def neighbours(X: Rows, query: Vector, k: int, metric: Metric = euclidean) -> list[int]:
    """The indices of the k nearest rows, nearest first.

    >>> neighbours([[0], [1], [2], [3]], [0.9], k=3)
    [1, 0, 2]
    """
    return smallest(distances(X, query, metric), k)


def vote(labels: Iterable[Label]) -> Label:
    """The most common label.

    >>> vote(["cat", "dog", "cat"])
    'cat'
    """
    tally = Counter(labels)
    return list(tally)[argmax(tally.values())]


def classify(
    X: Rows, y: Sequence[Label], query: Vector, k: int, metric: Metric = euclidean
) -> Label:
    """The unweighted vote of the k nearest neighbours.

    >>> classify([[0], [1], [2], [3]], [0, 0, 1, 1], [0.9], k=3)
    0
    """
    return vote(y[i] for i in neighbours(X, query, k, metric))


def regress(X: Rows, y: Vector, query: Vector, k: int, metric: Metric = euclidean) -> Expr:
    """The mean target of the k nearest neighbours.

    >>> regress([[0], [1], [2], [3]], [0, 0, 1, 1], [1.5], k=2)
    1/2
    """
    targets = vector(y)
    return mean(targets[i] for i in neighbours(X, query, k, metric))
