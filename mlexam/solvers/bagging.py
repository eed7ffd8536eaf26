"""Bootstrap samples, out-of-bag votes, and the variance of an average of correlated models."""

from collections.abc import Collection, Hashable, Sequence
from typing import TypeVar

from sympy import Expr

from mlexam.solvers import knn
from mlexam.solvers.exact import Scalar, divide, exact

Label = TypeVar("Label", bound=Hashable)


def left_out_chance(n: int) -> Expr:
    """The chance that n draws with replacement from n examples all miss a given one.

    >>> left_out_chance(3)
    8/27
    """
    return divide(n - 1, n) ** n


def out_of_bag(samples: Sequence[Collection[int]], n: int) -> list[list[int]]:
    """For each of n examples, the models whose samples lack it.

    >>> out_of_bag([[0, 0, 1], [1, 2, 2]], 3)
    [[1], [], [0]]
    """
    return [[b for b, sample in enumerate(samples) if i not in sample] for i in range(n)]


def vote(predictions: Sequence[Sequence[Label]], voters: Sequence[Sequence[int]]) -> list[Label]:
    """Each example's majority among its voters. `predictions` has a row for each model.

    >>> vote(["ab", "bb", "ba"], [[0], [0, 1, 2]])
    ['a', 'b']
    """
    return [knn.vote(predictions[b][i] for b in models) for i, models in enumerate(voters)]


def variance_of_mean(variance: Scalar, correlation: Scalar, models: int) -> Expr:
    """For models that have one variance, and one correlation between any two of them.

    >>> variance_of_mean(10, 0.2, 4)
    4
    """
    rho = exact(correlation)
    return exact(variance) * (rho + divide(1 - rho, models))
