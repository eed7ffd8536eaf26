"""k nearest neighbours. A tie for the k-th place or in the vote is undefined."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Sized
from itertools import pairwise
from math import isqrt
from typing import TypeVar

from sympy import Expr

from mlexam.solvers.distances import Metric, euclidean
from mlexam.solvers.exact import Rows, Undefined, Vec, Vector, argmax, rows, smallest, vector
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
    if not tally:
        raise Undefined("a vote with no voters")
    return list(tally)[argmax(tally.values())]


def classify(
    X: Rows, y: Sequence[Label], query: Vector, k: int, metric: Metric = euclidean
) -> Label:
    """The unweighted vote of the k nearest neighbours.

    >>> classify([[0], [1], [2], [3]], [0, 0, 1, 1], [0.9], k=3)
    0
    """
    points = rows(X)
    labels = _one_each(points, y)
    return vote(labels[i] for i in neighbours(points, query, k, metric))


def regress(X: Rows, y: Vector, query: Vector, k: int, metric: Metric = euclidean) -> Expr:
    """The mean target of the k nearest neighbours.

    >>> regress([[0], [1], [2], [3]], [0, 0, 1, 1], [1.5], k=2)
    1/2
    """
    points = rows(X)
    targets = _one_each(points, vector(y))
    return mean(targets[i] for i in neighbours(points, query, k, metric))


def nearest_others(X: Rows, k: int, metric: Metric = euclidean) -> list[list[int]]:
    """For each row, the indices of its k nearest other rows, nearest first.

    >>> nearest_others([[0], [1], [5]], k=1)
    [[1], [0], [1]]
    """
    points, found = rows(X), []
    for i, point in enumerate(points):
        others = [j for j in range(len(points)) if j != i]
        found.append([others[j] for j in neighbours([points[j] for j in others], point, k, metric)])
    return found


def leave_one_out(X: Rows, y: Sequence[Label], k: int, metric: Metric = euclidean) -> list[Label]:
    """The class predicted for each row by the vote of its k nearest other rows.

    >>> leave_one_out([[0], [1], [5]], ["a", "a", "b"], k=1)
    ['a', 'a', 'a']
    """
    points = rows(X)
    labels = _one_each(points, y)
    return [vote(labels[i] for i in near) for near in nearest_others(points, k, metric)]


def boundaries(x: Vector, y: Sequence[Label], k: int) -> Vec:
    """Where the predicted class changes along a single feature, from left to right.

    Undefined if two values of x are equal, or if the vote ties over an interval.

    >>> x, y = [0, 2, 3, 7, 9], [0, 1, 0, 1, 1]
    >>> boundaries(x, y, k=1), boundaries(x, y, k=3)
    ([1, 5/2, 5], [7/2])
    """
    values = vector(x)
    labels = _one_each(values, y)
    if len(set(values)) < len(values):
        raise Undefined("a tie between two points at the same place")
    if not 0 < k <= len(values):
        raise Undefined(f"cannot pick {k} of {len(values)} values")
    # The neighbours are k points in a row, and the row moves on halfway between the point that
    # leaves and the point that joins.
    order = smallest(values, len(values))
    votes = [vote(labels[j] for j in order[i : i + k]) for i in range(len(order) - k + 1)]
    return [
        (values[order[i]] + values[order[i + k]]) / 2
        for i, (left, right) in enumerate(pairwise(votes))
        if left != right
    ]


def min_max_scale(X: Rows, points: Rows | None = None) -> list[Vec]:
    """The points, by default X, with each feature mapped by (x - min) / (max - min) over X.

    Undefined if a feature is constant in X. A point beyond X is not clipped to [0, 1].

    >>> min_max_scale([[100, 1], [200, 5]], [[130, 6]])
    [[3/10, 5/4]]
    """
    training = rows(X)
    mapped = training if points is None else rows(points)
    if not training or len({len(row) for row in training + mapped}) > 1:
        raise ValueError("X needs at least one row, and all the rows need the same length")
    ends = [(min(column), max(column)) for column in zip(*training, strict=True)]
    if any(low == high for low, high in ends):
        raise Undefined("a constant feature")
    return [[(x - a) / (b - a) for x, (a, b) in zip(row, ends, strict=True)] for row in mapped]


def largest_odd_k(n: int) -> int:
    """The largest odd k that is strictly below the square root of n, a rule of thumb.

    >>> largest_odd_k(100), largest_odd_k(81), largest_odd_k(82)
    (9, 7, 9)
    """
    if n < 2:
        raise Undefined(f"no k is below the square root of {n}")
    k = isqrt(n - 1)
    return k if k % 2 else k - 1


def can_tie(k: int, classes: int) -> bool:
    """Whether k votes among this many classes can end with first place shared.

    >>> can_tie(5, classes=2), can_tie(4, classes=2), can_tie(5, classes=3)
    (False, True, True)
    """
    if k < 1 or classes < 1:
        raise ValueError("k and the number of classes must be at least 1")
    # Two classes take k // 2 votes each, and an odd vote needs a third class to go to.
    return k > 1 and classes >= 2 + k % 2


def _one_each(points: Sized, y: Iterable[Label]) -> list[Label]:
    labels = list(y)
    if len(labels) != len(points):
        raise ValueError(f"there are {len(points)} points but {len(labels)} values of y")
    return labels
