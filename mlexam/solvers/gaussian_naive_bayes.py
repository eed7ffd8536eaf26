"""Naive Bayes with Gaussian features. Irrational results are good to 50 digits."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sympy import Expr

from mlexam.solvers import _class_models, linalg, naive_bayes, probability, statistics
from mlexam.solvers.exact import (
    Rows,
    Scalar,
    Undefined,
    Vec,
    Vector,
    argmax,
    divide,
    exact,
    precise,
    product,
    vector,
)
from mlexam.solvers.naive_bayes import Category, Label


class Model(NamedTuple):
    """A row per class and a column per feature. Spreads are variances, not standard deviations."""

    classes: list[Category]
    priors: Vec
    means: list[Vec]
    variances: list[Vec]


def model(
    priors: Vector, means: Rows, variances: Rows, classes: Sequence[Category] | None = None
) -> Model:
    """A model from its parameters. The classes are 0, 1, ... unless they are named.

    >>> model([0.5, 0.5], means=[[0], [2]], variances=[[1], [4]])
    Model(classes=[0, 1], priors=[1/2, 1/2], means=[[0], [2]], variances=[[1], [4]])
    """
    names, shares = _class_models.named_priors(priors, classes)
    centres = _class_models.row_per_class(means, len(names), "means")
    spreads = _class_models.row_per_class(variances, len(names), "variances")
    if len(centres[0]) != len(spreads[0]):
        raise ValueError("the means and the variances are for different numbers of features")
    return Model(names, shares, centres, spreads)


def fit(X: Rows, y: Sequence[Label], ddof: int = 0) -> Model:
    """Each sorted class's share, means and variances. Variances divide by class size - `ddof`.

    Nothing is added to a variance, so a feature that is constant in a class has no density there.

    >>> fit([[1], [3], [4], [8]], ["a", "a", "b", "b"])
    Model(classes=['a', 'b'], priors=[1/2, 1/2], means=[[2], [6]], variances=[[1], [4]])
    """
    groups = _class_models.columns_by_class(X, y)
    means = [[statistics.mean(column) for column in group] for group in groups]
    variances = [[statistics.variance(column, ddof) for column in group] for group in groups]
    return model(naive_bayes.priors(y), means, variances, naive_bayes.classes(y))


def factors(query: Vector, model: Model) -> list[Vec]:
    """The density p(x_j | y) at the query: a row per class and a column per feature.

    Undefined if a variance is not positive.

    >>> round(float(factors([1], model([0.5, 0.5], [[0], [2]], [[1], [4]]))[1][0]), 4)
    0.176
    """
    x = _class_models.features(query, model.means)
    return [
        [_density(abs(value - mean), v) for value, mean, v in zip(x, *row, strict=True)]
        for row in zip(model.means, model.variances, strict=True)
    ]


def likelihoods(query: Vector, model: Model) -> Vec:
    """The density p(query | y) for each class.

    >>> [round(float(p), 4) for p in likelihoods([1], model([0.5, 0.5], [[0], [2]], [[1], [4]]))]
    [0.242, 0.176]
    """
    return [product(row) for row in factors(query, model)]


def log_joint(query: Vector, model: Model) -> Vec:
    """ln p(query, y) for each class. Undefined if a prior is zero.

    >>> [round(float(s), 3) for s in log_joint([1], model([0.5, 0.5], [[0], [2]], [[1], [4]]))]
    [-2.112, -2.43]
    """
    return naive_bayes.logs(probability.joint(model.priors, likelihoods(query, model)))


def posterior(query: Vector, model: Model) -> Vec:
    """P(y | query) for each class.

    >>> [round(float(p), 4) for p in posterior([1], model([0.5, 0.5], [[0], [2]], [[1], [4]]))]
    [0.5789, 0.4211]
    """
    return probability.posterior(model.priors, likelihoods(query, model))


def predict(query: Vector, model: Model) -> Category:
    """The class with the largest posterior. Undefined at a tie.

    >>> predict([1], model([0.5, 0.5], [[0], [2]], [[1], [4]]))
    0
    """
    return model.classes[argmax(posterior(query, model))]


def regress(
    query: Vector,
    slopes: Vector,
    intercepts: Vector,
    variances: Vector,
    prior: tuple[Scalar, Scalar] | None = None,
) -> Expr:
    """The real y that maximises p(query, y), where x_j given y has mean slope_j y + intercept_j.

    `prior` is the mean and the variance of a Gaussian over y, or None for a flat one.

    >>> regress([4, 10], slopes=[1, 1], intercepts=[0, 0], variances=[1, 2])
    6
    >>> regress([4, 10], slopes=[1, 1], intercepts=[0, 0], variances=[1, 2], prior=(2, 2))
    5
    """
    x, a, b, spreads = map(vector, (query, slopes, intercepts, variances))
    if not len(x) == len(a) == len(b) == len(spreads):
        raise ValueError("the query, slopes, intercepts and variances differ in length")
    offsets = linalg.subtract(x, b)
    if prior is not None:  # it acts as one more reading of y
        offsets, a, spreads = (
            [*offsets, exact(prior[0])],
            [*a, exact(1)],
            [*spreads, exact(prior[1])],
        )
    if any(spread <= 0 for spread in spreads):
        raise Undefined("a variance that is not positive")
    if all(slope.is_zero for slope in a):
        raise Undefined("no factor depends on y")
    weights = [slope / spread for slope, spread in zip(a, spreads, strict=True)]
    return divide(linalg.dot(weights, offsets), linalg.dot(weights, a))


@lru_cache(maxsize=1024, typed=True)  # 50 digits are slow, and small whole arguments recur
def _density(distance: Expr, variance: Expr) -> Expr:
    return precise(probability.gaussian(distance, 0, variance))
