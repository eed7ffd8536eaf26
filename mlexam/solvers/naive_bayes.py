"""Naive Bayes with categorical features. Lists over classes are in the sorted order of `y`.

Other features have `bernoulli_naive_bayes`, `multinomial_naive_bayes` and `gaussian_naive_bayes`.
"""

from collections.abc import Sequence
from math import prod
from typing import TypeVar

from sympy import Expr, exp, log

from mlexam.solvers import probability
from mlexam.solvers.exact import (
    Scalar,
    Undefined,
    Vec,
    Vector,
    argmax,
    divide,
    exact,
    precise,
    product,
    total,
    vector,
)

Label = TypeVar("Label", int, str)
Entry = TypeVar("Entry")
Category = int | str
Table = Sequence[Sequence[Category]]


def classes(y: Sequence[Label]) -> list[Label]:
    """The classes, in the order that every list here uses.

    >>> classes(["spam", "ham", "spam"])
    ['ham', 'spam']
    """
    if len(y) == 0:
        raise ValueError("there are no examples")
    return sorted(set(y))


def priors(y: Sequence[Label]) -> Vec:
    """The share of the examples in each class. Priors are never smoothed.

    >>> priors([0, 0, 0, 1, 1])
    [3/5, 2/5]
    """
    return [divide(list(y).count(c), len(y)) for c in classes(y)]


def members(X: Sequence[Sequence[Entry]], y: Sequence[Label], c: Label) -> list[Sequence[Entry]]:
    """The rows of class c.

    >>> members([[1], [0], [1]], [0, 1, 1], 1)
    [[0], [1]]
    """
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)} labels")
    if len({len(row) for row in X}) > 1:
        raise ValueError("the rows of X differ in length")
    if c not in list(y):
        raise ValueError(f"no example has the class {c!r}")
    return [row for row, label in zip(X, y, strict=True) if label == c]


def frequencies(counts: Vector, smoothing: Scalar = 0) -> Vec:
    """Probabilities from the counts of all K values: (count + r) / (total + Kr), r = `smoothing`.

    >>> frequencies([3, 0, 2]), frequencies([3, 0, 2], smoothing=1)
    ([3/5, 0, 2/5], [1/2, 1/8, 3/8])
    """
    seen, r = vector(counts), exact(smoothing)
    if any(count < 0 for count in [*seen, r]):
        raise ValueError("counts and smoothing cannot be negative")
    size = total(seen) + len(seen) * r
    return [divide(count + r, size) for count in seen]


def conditional(
    X: Table,
    y: Sequence[Label],
    j: int,
    value: Category,
    c: Label,
    smoothing: Scalar = 0,
    levels: Sequence[int] | None = None,
) -> Expr:
    """P(x_j = value | y = c) as (count + r) / (class size + Kr), with r = `smoothing`.

    Features count from 0. K is the number of values of feature j, not the number of classes. It is
    `levels[j]` if given, or else the number that occur in X and `value` together, and at least two.

    >>> conditional([[1], [1], [0]], [0, 0, 1], j=0, value=1, c=0, smoothing=1)
    3/4
    >>> conditional([[1], [1], [0]], [0, 0, 1], j=0, value=1, c=0, smoothing=1, levels=[3])
    3/5
    """
    group, width = members(X, y, c), len(X[0])
    if not 0 <= j < width:
        raise ValueError(f"there is no feature {j}: X has {width}, counted from 0")
    if levels is not None and len(levels) != width:
        raise ValueError(f"X has {width} features but levels has {len(levels)} entries")
    seen = len({row[j] for row in X} | {value})
    K = max(2, seen) if levels is None else levels[j]
    if seen > K:
        raise ValueError(f"feature {j} takes {seen} values, but levels allows it {K}")
    count, r = [row[j] for row in group].count(value), exact(smoothing)
    if r < 0:
        raise ValueError("smoothing cannot be negative")
    return divide(count + r, len(group) + K * r)


def likelihoods(
    X: Table,
    y: Sequence[Label],
    query: Sequence[Category],
    smoothing: Scalar = 0,
    levels: Sequence[int] | None = None,
) -> Vec:
    """P(query | y = c) for each class: the product of the features' conditionals.

    >>> likelihoods([[1, 1], [1, 0], [0, 1], [1, 1]], [0, 0, 1, 1], query=[1, 1])
    [1/2, 1/2]
    """
    if len(X) and len(query) != len(X[0]):
        raise ValueError(f"X has {len(X[0])} features but the query has {len(query)}")
    return [
        product(conditional(X, y, j, value, c, smoothing, levels) for j, value in enumerate(query))
        for c in classes(y)
    ]


def posterior(
    X: Table,
    y: Sequence[Label],
    query: Sequence[Category],
    smoothing: Scalar = 0,
    levels: Sequence[int] | None = None,
) -> Vec:
    """P(y = c | query) for each class. Undefined if zero counts rule out every class.

    >>> posterior([[1], [1], [0], [1], [0]], [0, 0, 0, 1, 1], query=[1])
    [2/3, 1/3]
    """
    return probability.posterior(priors(y), likelihoods(X, y, query, smoothing, levels))


def predict(
    X: Table,
    y: Sequence[Label],
    query: Sequence[Category],
    smoothing: Scalar = 0,
    levels: Sequence[int] | None = None,
) -> Label:
    """The class with the largest posterior. Undefined at a tie.

    >>> predict([[1], [1], [0], [1], [0]], [0, 0, 0, 1, 1], query=[1])
    0
    """
    return classes(y)[argmax(posterior(X, y, query, smoothing, levels))]


def logs(probabilities: Vector) -> Vec:
    """The natural log of each probability, density or ratio of them. Undefined at zero.

    >>> logs([1, "1/2"])
    [0, -log(2)]
    """
    values = vector(probabilities)
    if any(p <= 0 for p in values):
        raise Undefined("the log of a probability that is not positive")
    return [log(p) for p in values]


def posterior_from_logs(scores: Vector) -> Vec:
    """The posteriors, from each class's ln P(x, y). Irrational results are good to 50 digits.

    >>> [round(float(p), 4) for p in posterior_from_logs([-1000, -1001])]
    [0.7311, 0.2689]
    """
    return probability.normalise(precise(exp(score)) for score in vector(scores))


def parameters(levels: Sequence[int], n_classes: int, gaussians: int = 0) -> int:
    """The number of free parameters, the prior's included, for features with `levels` values.

    K probabilities that sum to one count as K - 1. Each of the further `gaussians` features has a
    mean and a variance in each class.

    >>> parameters([2, 2, 2], n_classes=2), parameters([3], n_classes=2, gaussians=1)
    (7, 9)
    """
    if min([n_classes, *levels]) < 1 or gaussians < 0:
        raise ValueError("levels and n_classes must be positive, and gaussians cannot be negative")
    return n_classes - 1 + n_classes * (sum(K - 1 for K in levels) + 2 * gaussians)


def full_joint_parameters(levels: Sequence[int], n_classes: int) -> int:
    """The number of free parameters in a table of P(x, y) that assumes no independence.

    >>> full_joint_parameters([2, 2, 2], n_classes=2)
    15
    """
    if min([n_classes, *levels]) < 1:
        raise ValueError("levels and n_classes must be positive")
    return n_classes * prod(levels) - 1
