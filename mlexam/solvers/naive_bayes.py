"""Naive Bayes with categorical features. Lists over classes are in the sorted order of `y`."""

from collections.abc import Sequence
from typing import TypeVar

from sympy import Expr

from mlexam.solvers import probability
from mlexam.solvers.exact import Scalar, Vec, argmax, divide, exact, product

Label = TypeVar("Label", int, str)
Category = int | str
Table = Sequence[Sequence[Category]]


def classes(y: Sequence[Label]) -> list[Label]:
    """The classes, in the order that every list here uses.

    >>> classes(["spam", "ham", "spam"])
    ['ham', 'spam']
    """
    return sorted(set(y))


def priors(y: Sequence[Label]) -> Vec:
    """The share of the examples in each class. Priors are never smoothed.

    >>> priors([0, 0, 0, 1, 1])
    [3/5, 2/5]
    """
    return [divide(list(y).count(c), len(y)) for c in classes(y)]


def members(X: Table, y: Sequence[Label], c: Label) -> list[Sequence[Category]]:
    """The rows of class c.

    >>> members([[1], [0], [1]], [0, 1, 1], 1)
    [[0], [1]]
    """
    return [row for row, label in zip(X, y, strict=True) if label == c]


def conditional(
    X: Table, y: Sequence[Label], j: int, value: Category, c: Label, smoothing: Scalar = 0
) -> Expr:
    """P(x_j = value | y = c) as (count + r) / (class size + Kr), with r = `smoothing`.

    K is the number of values that feature j takes in X (at least two), not the number of classes.

    >>> conditional([[1], [1], [0]], [0, 0, 1], j=0, value=1, c=0, smoothing=1)
    3/4
    """
    column = [row[j] for row in members(X, y, c)]
    K = max(2, len({row[j] for row in X} | {value}))
    r = exact(smoothing)
    return divide(column.count(value) + r, len(column) + K * r)


def likelihoods(
    X: Table, y: Sequence[Label], query: Sequence[Category], smoothing: Scalar = 0
) -> Vec:
    """P(query | y = c) for each class: the product of the features' conditionals.

    >>> likelihoods([[1, 1], [1, 0], [0, 1], [1, 1]], [0, 0, 1, 1], query=[1, 1])
    [1/2, 1/2]
    """
    return [
        product(conditional(X, y, j, value, c, smoothing) for j, value in enumerate(query))
        for c in classes(y)
    ]


def posterior(
    X: Table, y: Sequence[Label], query: Sequence[Category], smoothing: Scalar = 0
) -> Vec:
    """P(y = c | query) for each class.

    >>> posterior([[1], [1], [0], [1], [0]], [0, 0, 0, 1, 1], query=[1])
    [2/3, 1/3]
    """
    return probability.posterior(priors(y), likelihoods(X, y, query, smoothing))


def predict(
    X: Table, y: Sequence[Label], query: Sequence[Category], smoothing: Scalar = 0
) -> Label:
    """The class with the largest posterior. Undefined at a tie.

    >>> predict([[1], [1], [0], [1], [0]], [0, 0, 0, 1, 1], query=[1])
    0
    """
    return classes(y)[argmax(posterior(X, y, query, smoothing))]
