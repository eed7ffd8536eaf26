"""k-means by Lloyd's algorithm. Clusters count from 0; a tie or an empty cluster is undefined."""

from collections.abc import Sequence
from typing import NamedTuple

from sympy import Expr

from mlexam.solvers._examples import Examples, example, examples
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import Undefined, Vec, argmin, total
from mlexam.solvers.statistics import centroid


class Clustering(NamedTuple):
    labels: list[int]
    centres: list[Vec]
    cost: Expr


def assign(points: Examples, centres: Examples) -> list[int]:
    """The index of each point's nearest centre.

    >>> assign([[0], [1], [5]], [[0], [4]])
    [0, 0, 1]
    """
    X = examples(points)
    means = _centres(centres, X)
    return [argmin(squared_euclidean(x, c) for c in means) for x in X]


def members(points: Examples, labels: Sequence[int], j: int) -> list[Vec]:
    """The points of cluster j.

    >>> members([[0], [1], [5]], [0, 0, 1], 0)
    [[0], [1]]
    """
    X = examples(points)
    _check(labels, len(X))
    return [x for x, label in zip(X, labels, strict=True) if label == j]


def update(points: Examples, labels: Sequence[int], k: int) -> list[Vec]:
    """The mean of each of the k clusters.

    >>> update([[0], [1], [5]], [0, 0, 1], k=2)
    [[1/2], [5]]
    """
    X = examples(points)
    _check(labels, len(X), k)
    if len(set(labels)) < k:
        raise Undefined("a cluster is empty")
    return [centroid(members(X, labels, j)) for j in range(k)]


def errors(points: Examples, labels: Sequence[int], centres: Examples) -> Vec:
    """The squared distance from each point to its own cluster's centre.

    >>> errors([[0], [2], [5]], [0, 0, 1], [[1], [5]])
    [1, 1, 0]
    """
    X = examples(points)
    means = _centres(centres, X)
    _check(labels, len(X), len(means))
    return [squared_euclidean(x, means[j]) for x, j in zip(X, labels, strict=True)]


def cost(points: Examples, labels: Sequence[int], centres: Examples) -> Expr:
    """The sum of those squared distances: scikit-learn's inertia.

    >>> cost([[0], [2], [5]], [0, 0, 1], [[1], [5]])
    2
    """
    return total(errors(points, labels, centres))


def rounds(points: Examples, centres: Examples) -> list[Clustering]:
    """Each round's assignments, new centres and cost, up to the first round that moves no centre.

    >>> [found.labels for found in rounds([0, 2, 3, 9], [0, 3])]
    [[0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1], [0, 0, 0, 1]]
    """
    X = examples(points)
    means, history = _centres(centres, X), []
    while True:  # exact costs fall strictly, so no partition comes twice
        labels = assign(X, means)
        moved = update(X, labels, len(means))
        history.append(Clustering(labels, moved, cost(X, labels, moved)))
        if moved == means:
            return history
        means = moved


def fit(points: Examples, centres: Examples) -> Clustering:
    """Assign and update from the starting centres until nothing moves.

    To start from a partition, pass its `update` as the centres.

    >>> fit([[0], [2], [3], [9]], [[0], [3]])
    Clustering(labels=[0, 0, 0, 1], centres=[[5/3], [9]], cost=14/3)
    """
    return rounds(points, centres)[-1]


def _centres(centres: Examples, X: list[Vec]) -> list[Vec]:
    return [example(centre, len(X[0])) for centre in examples(centres)]


def _check(labels: Sequence[int], count: int, k: int | None = None) -> None:
    if len(labels) != count:
        raise ValueError(f"there are {count} points but {len(labels)} labels")
    if k is not None and not all(0 <= label < k for label in labels):
        raise ValueError(f"the labels of {k} clusters run from 0 to {k - 1}")
