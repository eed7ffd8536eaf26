"""Naive Bayes with counts, such as how often each word of a vocabulary occurs in a document."""

from collections.abc import Sequence
from typing import NamedTuple

from sympy import Expr

from mlexam.solvers import _class_models, naive_bayes, probability
from mlexam.solvers._examples import probabilities
from mlexam.solvers.exact import Rows, Scalar, Vec, Vector, argmax, precise, product, total
from mlexam.solvers.naive_bayes import Category, Label


class Model(NamedTuple):
    """`theta[c][j]` is the probability that a word from the c-th class is word j."""

    classes: list[Category]
    priors: Vec
    theta: list[Vec]


def model(priors: Vector, theta: Rows, classes: Sequence[Category] | None = None) -> Model:
    """A model from its parameters. The classes are 0, 1, ... unless they are named.

    `theta` may leave out words that no query holds, so its rows need not sum to one.

    >>> model([0.5, 0.5], [[0.25, 0.75], [0.5, 0.5]]).theta
    [[1/4, 3/4], [1/2, 1/2]]
    """
    names, shares = _class_models.named_priors(priors, classes)
    table = _class_models.row_per_class(theta, len(names), "theta")
    return Model(names, shares, [probabilities(row, "theta") for row in table])


def fit(X: Rows, y: Sequence[Label], smoothing: Scalar = 0) -> Model:
    """Estimate theta as (the word's count + r) / (the class's count of all words + Vr).

    X has a row of counts for each document, V is its number of columns and r = `smoothing`. The
    classes are sorted, and their priors are shares of the documents, not smoothed.

    >>> fit([[2, 0], [1, 1], [0, 3]], ["ham", "ham", "spam"], smoothing=1)
    Model(classes=['ham', 'spam'], priors=[2/3, 1/3], theta=[[2/3, 1/3], [1/5, 4/5]])
    """
    theta = [
        naive_bayes.frequencies([total(_counts(column)) for column in group], smoothing)
        for group in _class_models.columns_by_class(X, y)
    ]
    return model(naive_bayes.priors(y), theta, naive_bayes.classes(y))


def likelihoods(query: Vector, model: Model) -> Vec:
    """For each class, the product of theta ** count.

    That is the probability of the words in one order. The multinomial coefficient is left out, as
    it is the same for every class.

    >>> likelihoods([2, 1], model([0.5, 0.5], [[0.25, 0.75], [0.5, 0.5]]))
    [3/64, 1/8]
    """
    x = _counts(_class_models.features(query, model.theta))
    return [product(precise(p**n) for p, n in zip(row, x, strict=True)) for row in model.theta]


def log_joint(query: Vector, model: Model) -> Vec:
    """The natural log of prior times likelihood for each class. Undefined if one is zero.

    >>> log_joint([0, 1], model([0.5, 0.5], [[0.75, 0.25], [0.8, 0.2]]))
    [-log(8), -log(10)]
    """
    return naive_bayes.logs(probability.joint(model.priors, likelihoods(query, model)))


def posterior(query: Vector, model: Model) -> Vec:
    """P(y | query) for each class. Undefined if the query is impossible in all.

    >>> posterior([2, 1], model([0.5, 0.5], [[0.25, 0.75], [0.5, 0.5]]))
    [3/11, 8/11]
    """
    return probability.posterior(model.priors, likelihoods(query, model))


def predict(query: Vector, model: Model) -> Category:
    """The class with the largest posterior. Undefined at a tie.

    >>> predict([2, 1], model([0.5, 0.5], [[0.25, 0.75], [0.5, 0.5]], ["ham", "spam"]))
    'spam'
    """
    return model.classes[argmax(posterior(query, model))]


def linear_rule(model: Model) -> tuple[Vec, Expr]:
    """The w and b for which w . x + b is the natural log-odds of the second of two classes.

    Undefined if any probability is zero.

    >>> w, b = linear_rule(model([0.5, 0.5], [[0.25, 0.75], [0.5, 0.5]]))
    >>> [round(float(weight), 4) for weight in w], b
    ([0.6931, -0.4055], 0)
    """
    (bias,) = _class_models.log_ratios([[prior] for prior in model.priors])
    return _class_models.log_ratios(model.theta), bias


def _counts(values: Vec) -> Vec:
    if any(count < 0 for count in values):
        raise ValueError("counts cannot be negative")
    return values
