"""Bayes' rule over a finite list of hypotheses, and the Gaussian density."""

from sympy import Expr, exp, pi, sqrt

from mlexam.solvers.exact import Scalar, Undefined, Vec, Vector, divide, exact, total, vector
from mlexam.solvers.linalg import elementwise, scale


def normalise(scores: Vector) -> Vec:
    """Scale scores so that they sum to one.

    >>> normalise([1, 3])
    [1/4, 3/4]
    """
    values = vector(scores)
    return scale(divide(1, total(values)), values)


def joint(priors: Vector, likelihoods: Vector) -> Vec:
    """P(h) P(data | h) for each hypothesis h.

    >>> joint(["1/5", "4/5"], ["1/2", "1/4"])
    [1/10, 1/5]
    """
    return elementwise(priors, likelihoods)


def posterior(priors: Vector, likelihoods: Vector) -> Vec:
    """P(h | data) for each hypothesis h. Undefined if the data are impossible under all.

    >>> posterior(["1/5", "4/5"], ["1/2", "1/4"])
    [1/3, 2/3]
    """
    return normalise(joint(priors, likelihoods))


def gaussian(x: Scalar, mean: Scalar, variance: Scalar) -> Expr:
    """The normal density. Its third argument is the variance, not the standard deviation.

    >>> round(float(gaussian(1, mean=0, variance=4)), 4)
    0.176
    """
    spread = exact(variance)
    if spread <= 0:
        raise Undefined("a variance that is not positive")
    return exp(-((exact(x) - exact(mean)) ** 2) / (2 * spread)) / sqrt(2 * pi * spread)
