"""The split of expected squared error into bias, variance and noise, at one input."""

from typing import NamedTuple

from sympy import Expr

from mlexam.solvers import statistics
from mlexam.solvers.exact import Scalar, Vector, exact, total, vector


class Decomposition(NamedTuple):
    """`error` is the sum of the other three."""

    squared_bias: Expr
    variance: Expr
    noise: Expr
    error: Expr


def decompose(predictions: Vector, truth: Scalar, noise_variance: Scalar = 0) -> Decomposition:
    """Split the error of equally likely predictions, one from each training set.

    The target is `truth` plus independent noise of mean zero. The variance divides by n.

    >>> decompose([4, 6, 8], truth=5, noise_variance=2)
    Decomposition(squared_bias=1, variance=8/3, noise=2, error=17/3)
    """
    values, noise = vector(predictions), exact(noise_variance)
    if not values:
        raise ValueError("there are no predictions")
    if noise < 0:
        raise ValueError("the variance of the noise cannot be negative")
    terms = (statistics.mean(values) - exact(truth)) ** 2, statistics.variance(values), noise
    return Decomposition(*terms, total(terms))
