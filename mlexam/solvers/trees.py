"""Decision trees: impurity, gain and ID3 on categories, and regression stumps on one feature.

A `criterion` is "entropy" (in bits), "entropy-nats", "gini" or "error".
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from sympy import Expr, factorint, log

from mlexam.solvers import knn, linalg, probability, statistics
from mlexam.solvers.exact import (
    Scalar,
    Undefined,
    Vec,
    Vector,
    argmax,
    argmin,
    exact,
    total,
    vector,
)


class Tree(NamedTuple):
    """A test of one feature. Each of its values leads to another `Tree`, or to a class."""

    feature: int
    branches: dict[Any, Any]


class Stump(NamedTuple):
    """It predicts `left` up to the threshold and `right` above it. `error` is a sum of squares."""

    threshold: Expr
    left: Expr
    right: Expr
    error: Expr


def impurity(counts: Sequence[int], criterion: str = "entropy") -> Expr:
    """How mixed a node is, from the number of its examples in each class.

    >>> impurity([2, 1, 1]), impurity([3, 1], "gini"), impurity([3, 1], "error")
    (3/2, 3/8, 1/4)
    """
    shares = probability.normalise(counts)
    if criterion == "gini":
        return 1 - linalg.squared_norm(shares)
    if criterion == "error":
        return 1 - max(shares)
    if criterion not in ("entropy", "entropy-nats"):
        raise ValueError(f"{criterion!r} is not entropy, entropy-nats, gini or error")
    bits, n = criterion == "entropy", sum(counts)
    return _log(n, bits) - total(
        p * _log(c, bits) for p, c in zip(shares, counts, strict=True) if c
    )


def split(values: Iterable[Hashable], y: Sequence[Hashable]) -> dict[Any, list[int]]:
    """The count of each class for each value of a feature, both in order of first appearance.

    >>> split("aab", ["yes", "no", "no"])
    {'a': [1, 1], 'b': [0, 1]}
    """
    pairs = list(zip(values, y, strict=True))
    return {value: [pairs.count((value, c)) for c in dict.fromkeys(y)] for value, _ in pairs}


def gain(branches: Iterable[Sequence[int]], criterion: str = "entropy") -> Expr:
    """The parent's impurity less its branches', each weighted by its share of the examples.

    >>> gain([[2, 0], [1, 1]], "gini")
    1/8
    """
    counts = list(branches)
    parent = [sum(column) for column in zip(*counts, strict=True)]
    shares = probability.normalise(map(sum, counts))
    after = linalg.dot(shares, [impurity(branch, criterion) for branch in counts])
    return impurity(parent, criterion) - after


def grow(
    X: Sequence[Sequence[Hashable]], y: Sequence[Hashable], depth: int, criterion: str = "entropy"
) -> Any:
    """ID3, to at most `depth` tests on a path: a `Tree`, or the majority class where it stops.

    >>> grow(["ac", "ad", "bc", "bd"], [0, 1, 0, 1], depth=2)
    Tree(feature=1, branches={'c': 0, 'd': 1})
    """
    columns = {j: xs for j, xs in enumerate(zip(*X, strict=True)) if len(set(xs)) > 1}
    if depth == 0 or len(set(y)) == 1 or not columns:
        return knn.vote(y)
    best = list(columns)[argmax(gain(split(xs, y).values(), criterion) for xs in columns.values())]
    branches = {}
    for value in dict.fromkeys(columns[best]):
        kept = [i for i, x in enumerate(X) if x[best] == value]
        branches[value] = grow([X[i] for i in kept], [y[i] for i in kept], depth - 1, criterion)
    return Tree(best, branches)


def predict(tree: Any, x: Sequence[Hashable]) -> Any:
    """The class of the leaf that `x` reaches. Undefined if a test has no branch for it.

    >>> predict(Tree(1, {"c": 0, "d": 1}), "ad")
    1
    """
    while isinstance(tree, Tree):
        if x[tree.feature] not in tree.branches:
            raise Undefined(f"no branch for {x[tree.feature]!r}")
        tree = tree.branches[x[tree.feature]]
    return tree


def candidates(x: Vector) -> Vec:
    """The thresholds worth trying: midway between neighbouring values.

    >>> candidates([4, 1, 1, 2])
    [3/2, 3]
    """
    return [(a + b) / 2 for a, b in pairwise(sorted(set(vector(x))))]


def sides(x: Vector, y: Vector, threshold: Scalar) -> tuple[Vec, Vec]:
    """The targets of the examples with x up to the threshold, and those of the rest.

    >>> sides([1, 2, 4], [5, 7, 0], 3)
    ([5, 7], [0])
    """
    pairs, t = list(zip(vector(x), vector(y), strict=True)), exact(threshold)
    return [b for a, b in pairs if a <= t], [b for a, b in pairs if a > t]


def stump(x: Vector, y: Vector, threshold: Scalar | None = None) -> Stump:
    """The least-squares stump at this threshold, or else at the best of the `candidates`.

    >>> stump([1, 2, 4], [5, 7, 0])
    Stump(threshold=3, left=6, right=0, error=2)
    """
    if threshold is None:
        xs, ys = vector(x), vector(y)
        stumps = [stump(xs, ys, t) for t in candidates(xs)]
        return stumps[argmin(one.error for one in stumps)]
    left, right = sides(x, y, threshold)
    if not (left and right):
        raise Undefined("a threshold with no example on one side")
    error = linalg.squared_norm(statistics.deviations(left) + statistics.deviations(right))
    return Stump(exact(threshold), statistics.mean(left), statistics.mean(right), error)


@cache
def _log(n: int, bits: bool) -> Expr:
    """As a sum over primes, so that equal gains are equal expressions and a gain of 0 is 0."""
    return total(k * (log(p, 2) if bits else log(p)) for p, k in factorint(n).items())
