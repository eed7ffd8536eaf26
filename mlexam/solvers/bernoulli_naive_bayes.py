"""Naive Bayes with features that are 0 or 1. A feature that is 0 counts as evidence too."""

from collections.abc import Sequence
from typing import NamedTuple

from sympy import Expr

from mlexam.solvers import _class_models, linalg, naive_bayes, probability
from mlexam.solvers._examples import probabilities
from mlexam.solvers.exact import Rows, Scalar, Vec, Vector, argmax, product, total, vector
from mlexam.solvers.naive_bayes import Category, Label


class Model(NamedTuple):
    """`theta[c][j]` is the probability that feature j is 1 in the c-th class."""

    classes: list[Category]
    priors: Vec
    theta: list[Vec]


class LinearRule(NamedTuple):
    """The log-odds of the second class are present . x + absent . (1 - x) + bias.

    As w . x + b, that has w = present - absent and b = bias + sum(absent).
    """

    present: Vec
    absent: Vec
    bias: Expr


def model(priors: Vector, theta: Rows, classes: Sequence[Category] | None = None) -> Model:
    """A model from its parameters. The classes are 0, 1, ... unless they are named.

    >>> model([0.8, 0.2], [[0.25], [0.5]])
    Model(classes=[0, 1], priors=[4/5, 1/5], theta=[[1/4], [1/2]])
    """
    names, shares = _class_models.named_priors(priors, classes)
    table = _class_models.row_per_class(theta, len(names), "theta")
    return Model(names, shares, [probabilities(row, "theta") for row in table])


def fit(X: Rows, y: Sequence[Label], smoothing: Scalar = 0) -> Model:
    """Estimate theta as (ones + r) / (class size + 2r), with r = `smoothing`.

    The classes are sorted, and their priors are not smoothed.

    >>> fit([[1], [1], [0]], ["ham", "ham", "spam"], smoothing=1)
    Model(classes=['ham', 'spam'], priors=[2/3, 1/3], theta=[[3/4], [1/3]])
    """
    theta = [
        [naive_bayes.frequencies([_bits(x).count(v) for v in (0, 1)], smoothing)[1] for x in group]
        for group in _class_models.columns_by_class(X, y)
    ]
    return model(naive_bayes.priors(y), theta, naive_bayes.classes(y))


def factors(query: Vector, model: Model) -> list[Vec]:
    """P(x_j | y) at the query: a row per class and a column per feature.

    >>> factors([1, 0], model([0.5, 0.5], [[0.25, 0.1], [0.5, 0.8]]))
    [[1/4, 9/10], [1/2, 1/5]]
    """
    x = _bits(_class_models.features(query, model.theta))
    return [[p if bit else 1 - p for bit, p in zip(x, row, strict=True)] for row in model.theta]


def likelihoods(query: Vector, model: Model) -> Vec:
    """P(query | y) for each class.

    >>> likelihoods([1, 0], model([0.5, 0.5], [[0.25, 0.1], [0.5, 0.8]]))
    [9/40, 1/10]
    """
    return [product(row) for row in factors(query, model)]


def log_joint(query: Vector, model: Model) -> Vec:
    """ln P(query, y) for each class. Undefined if one is impossible.

    >>> log_joint([1], model([0.8, 0.2], [[0.25], [0.5]]))
    [-log(5), -log(10)]
    """
    return naive_bayes.logs(probability.joint(model.priors, likelihoods(query, model)))


def posterior(query: Vector, model: Model) -> Vec:
    """P(y | query) for each class. Undefined if the query is impossible in all.

    >>> posterior([1], model([0.8, 0.2], [[0.25], [0.5]]))
    [2/3, 1/3]
    """
    return probability.posterior(model.priors, likelihoods(query, model))


def predict(query: Vector, model: Model) -> Category:
    """The class with the largest posterior. Undefined at a tie.

    >>> predict([1], model([0.8, 0.2], [[0.25], [0.5]]))
    0
    """
    return model.classes[argmax(posterior(query, model))]


def linear_rule(model: Model) -> LinearRule:
    """A two-class model as natural log-odds. The bias is the log-odds of the priors.

    Undefined if any probability is 0 or 1.

    >>> [round(float(w), 4) for w in linear_rule(model([0.8, 0.2], [[0.25], [0.5]])).present]
    [0.6931]
    """
    present = _class_models.log_ratios(model.theta)
    absent = _class_models.log_ratios([[1 - p for p in row] for row in model.theta])
    (bias,) = _class_models.log_ratios([[prior] for prior in model.priors])
    return LinearRule(present, absent, bias)


def log_odds(query: Vector, rule: LinearRule) -> Expr:
    """The rule's score for a query. It is positive where the second class is the more probable.

    >>> round(float(log_odds([1], linear_rule(model([0.8, 0.2], [[0.25], [0.5]])))), 4)
    -0.6931
    """
    x = _bits(_class_models.features(query, [rule.present]))
    missing = [1 - bit for bit in x]
    return total([linalg.dot(rule.present, x), linalg.dot(rule.absent, missing), rule.bias])


def _bits(values: Vector) -> list[int]:
    entries = vector(values)
    if any(x not in (0, 1) for x in entries):
        raise ValueError("Bernoulli features must be 0 or 1")
    return [int(x) for x in entries]
