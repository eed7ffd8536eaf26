"""EM for the true scores of items, when some of the annotators who scored them are bad.

A good annotator gives each item its true score plus independent Gaussian noise, and a bad one
scores uniformly at random. `scores` has a row per annotator and a column per item. Irrational
results are good to 50 digits.
"""

from typing import Any, NamedTuple

from sympy import Expr, exp, log, pi

from mlexam.solvers import _em, linalg, probability
from mlexam.solvers._examples import probabilities
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import (
    Rows,
    Scalar,
    Undefined,
    Vec,
    Vector,
    divide,
    exact,
    precise,
    rows,
    total,
    vector,
)
from mlexam.solvers.statistics import mean, weighted_mean


class Model(NamedTuple):
    """`prior` is the chance that an annotator is good. `width` is that of the range of scores."""

    means: Vec
    variance: Expr
    prior: Expr
    width: Expr


def model(means: Vector, variance: Scalar, prior: Scalar, width: Scalar) -> Model:
    """A model with exact parameters. The noise is given by its variance, the same for all items.

    >>> model([4, 7], variance=1, prior=0.5, width=10)
    Model(means=[4, 7], variance=1, prior=1/2, width=10)
    """
    if exact(variance) <= 0 or exact(width) <= 0:
        raise ValueError("the variance and the width must be positive")
    (chance,) = probabilities([prior], "the prior")
    return Model(vector(means), exact(variance), chance, exact(width))


def likelihoods(scores: Rows, current: Model) -> Vec:
    """The density of all of each annotator's scores, if that annotator is good.

    >>> [round(float(g), 4) for g in likelihoods([[4, 7], [5, 6]], model([4, 7], 1, 0.5, 10))]
    [0.1592, 0.0585]
    """
    means, variance = current.means, current.variance
    if variance <= 0:
        raise Undefined("a variance that is not positive")
    peak = precise(2 * pi * variance) ** divide(-len(means), 2)
    squares = (squared_euclidean(row, means) for row in _checked(scores, len(means)))
    return [peak * precise(exp(-square / (2 * variance))) for square in squares]


def chance_good(likelihood: Scalar, current: Model) -> Expr:
    """The posterior that an annotator is good, from one of the `likelihoods`.

    >>> chance_good(0.03, model([4, 7], 1, 0.5, 10))
    3/4
    """
    priors = [current.prior, 1 - current.prior]
    return probability.posterior(priors, [likelihood, _if_bad(current)])[0]


def e_step(scores: Rows, current: Model) -> Vec:
    """The posterior that each annotator is good.

    >>> [round(float(w), 4) for w in e_step([[4, 7], [1, 9]], model([4, 7], 1, 0.5, 10))]
    [0.9409, 0.0234]
    """
    return [chance_good(g, current) for g in likelihoods(scores, current)]


def m_step(scores: Rows, good: Vector, width: Scalar) -> Model:
    """New means, variance and prior from the posteriors. The variance is about the new means.

    >>> m_step([[4, 7], [6, 7], [0, 0]], good=[1, 1, 0], width=10)
    Model(means=[5, 7], variance=1/2, prior=2/3, width=10)
    """
    table, w = _checked(scores), vector(good)
    if len(w) != len(table):
        raise ValueError("each annotator needs one posterior")
    means = [weighted_mean(item, w) for item in linalg.columns(table)]
    squares = [squared_euclidean(row, means) for row in table]
    return Model(means, weighted_mean(squares, w) / len(means), mean(w), exact(width))


def log_likelihood(scores: Rows, current: Model) -> Expr:
    """The natural log of the density of all the scores.

    >>> round(float(log_likelihood([[4, 7]], model([4, 7], 1, 0.5, 10))), 4)
    -2.4701
    """
    bad = (1 - current.prior) * _if_bad(current)
    return total(precise(log(current.prior * g + bad)) for g in likelihoods(scores, current))


def fit(
    scores: Rows,
    start: Model,
    *,
    steps: int | None = None,
    tolerance: float = 1e-10,
    max_steps: int = 10_000,
) -> Model:
    """Run EM in floating point, for `steps` rounds or until no parameter moves over `tolerance`.

    Undefined if `max_steps` are not enough, or if the model collapses onto one annotator: the
    noise's standard deviation falls to 1e-10 of the width.

    >>> found = fit([[4, 7, 2], [5, 8, 3], [9, 1, 8]], model([5, 5, 5], 9, 0.5, width=10))
    >>> [round(float(mu), 2) for mu in found.means]
    [4.5, 7.5, 2.5]
    """
    import numpy as np

    table = np.array(_checked(scores, len(start.means)), dtype=float)
    items, width = table.shape[1], float(start.width)

    def step(means: Any, variance: Any, prior: Any) -> _em.Arrays:
        squares = ((table - means) ** 2).sum(axis=1)
        good = np.log(prior) - (squares / variance + items * np.log(2 * np.pi * variance)) / 2
        bad = np.full_like(good, np.log(1 - prior) - items * np.log(width))
        w = _em.posteriors(np.column_stack([good, bad]))[:, 0]
        means = w @ table / w.sum()
        variance = w @ ((table - means) ** 2).mean(axis=1) / w.sum()
        if variance <= (1e-10 * width) ** 2:
            raise Undefined("the model has collapsed onto one annotator's scores")
        return means, variance, w.mean()

    means, *rest = _em.iterate(step, start[:3], steps, tolerance, max_steps)
    variance, prior = _em.decimals(rest)
    return Model(_em.decimals(means), variance, prior, start.width)


def _if_bad(current: Model) -> Expr:
    return 1 / current.width ** len(current.means)


def _checked(scores: Rows, items: int | None = None) -> list[Vec]:
    table = rows(scores)
    if not table or not table[0] or any(len(row) != (items or len(table[0])) for row in table):
        raise ValueError("each annotator needs a row with one score for each item")
    return table
