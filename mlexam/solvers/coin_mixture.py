"""EM for coins of unknown bias, where nobody recorded which coin gave each set of tosses.

A set is a pair (heads, tails). The steps are exact, and their fractions grow very fast, so use
`fit` for more than a round or two.
"""

from typing import Any, NamedTuple

from sympy import Expr, binomial, log

from mlexam.solvers import _em, linalg, probability
from mlexam.solvers._examples import probabilities
from mlexam.solvers.exact import Rows, Undefined, Vec, Vector, divide, precise, rows, total
from mlexam.solvers.statistics import mean


class Coins(NamedTuple):
    """For each coin, its chance of heads and its chance of being picked."""

    biases: Vec
    weights: Vec


def coins(biases: Vector, weights: Vector | None = None) -> Coins:
    """Coins with exact parameters, equally likely to be picked unless weights are given.

    >>> coins([0.6, 0.5])
    Coins(biases=[3/5, 1/2], weights=[1/2, 1/2])
    """
    theta = probabilities(biases, "the biases")
    even = (divide(1, len(theta)) for _ in theta)
    model = Coins(theta, _em.distribution(even if weights is None else weights, "the weights"))
    if len(model.weights) != len(theta):
        raise ValueError("each coin needs one bias and one weight")
    return model


def likelihoods(sets: Rows, model: Coins) -> list[Vec]:
    """Each coin's chance of each set's tosses in their order, so with no binomial coefficient.

    >>> likelihoods([(2, 1)], coins([0.6, 0.5]))
    [[18/125, 1/8]]
    """
    return [[p**heads * (1 - p) ** tails for p in model.biases] for heads, tails in _checked(sets)]


def e_step(sets: Rows, model: Coins) -> list[Vec]:
    """The responsibilities: a row per set and a column per coin.

    >>> e_step([(2, 0)], coins(["3/4", "1/4"]))
    [[9/10, 1/10]]
    """
    return [probability.posterior(model.weights, row) for row in likelihoods(sets, model)]


def expected_counts(sets: Rows, responsibilities: Rows) -> list[Vec]:
    """The expected [heads, tails] of each coin.

    >>> expected_counts([(4, 0), (1, 3)], [[0.5, 0.5], [0, 1]])
    [[2, 0], [3, 3]]
    """
    sides, shares = _checked(sets), rows(responsibilities)
    if len(shares) != len(sides):
        raise ValueError("each set needs a row of responsibilities")
    return [linalg.apply(linalg.columns(sides), r) for r in linalg.columns(shares)]


def m_step(sets: Rows, responsibilities: Rows, weights: Vector | None = None) -> Coins:
    """New biases, with the weights given or else with new weights too.

    >>> m_step([(4, 0), (1, 3)], [[0.5, 0.5], [0, 1]])
    Coins(biases=[1, 1/2], weights=[1/4, 3/4])
    """
    shares = rows(responsibilities)
    biases = [divide(heads, heads + tails) for heads, tails in expected_counts(sets, shares)]
    return coins(biases, map(mean, linalg.columns(shares)) if weights is None else weights)


def log_likelihood(sets: Rows, model: Coins) -> Expr:
    """The natural log of the chance of these counts, with their binomial coefficients.

    >>> round(float(log_likelihood([(1, 1)], coins([0.5]))), 4)
    -0.6931
    """
    data = _checked(sets)
    chances = [
        binomial(heads + tails, heads) * linalg.dot(model.weights, row)
        for (heads, tails), row in zip(data, likelihoods(data, model), strict=True)
    ]
    if any(chance.is_zero for chance in chances):
        raise Undefined("a set is impossible under every coin")
    return total(precise(log(chance)) for chance in chances)


def fit(
    sets: Rows,
    start: Coins,
    *,
    learn_weights: bool = False,
    steps: int | None = None,
    tolerance: float = 1e-10,
    max_steps: int = 10_000,
) -> Coins:
    """Run EM in floating point, for `steps` rounds or until no parameter moves over `tolerance`.

    The weights stay fixed unless `learn_weights`. Undefined if `max_steps` are not enough.

    >>> found = fit([(5, 5), (9, 1), (8, 2), (4, 6), (7, 3)], coins([0.6, 0.5]))
    >>> [round(float(bias), 2) for bias in found.biases]
    [0.8, 0.52]
    """
    import numpy as np

    counts = np.array(_checked(sets), dtype=float)[:, :, None]

    def step(biases: Any, weights: Any) -> _em.Arrays:
        logs = np.where(counts > 0, counts * np.log([biases, 1 - biases]), 0)  # 0⁰ is 1
        r = _em.posteriors(np.log(weights) + logs.sum(axis=1))
        heads, tails = counts[:, :, 0].T @ r
        return heads / (heads + tails), r.mean(axis=0) if learn_weights else weights

    biases, weights = map(_em.decimals, _em.iterate(step, start, steps, tolerance, max_steps))
    return Coins(biases, weights if learn_weights else start.weights)


def _checked(sets: Rows) -> list[Vec]:
    data = rows(sets)
    if not data or any(len(pair) != 2 or min(pair) < 0 for pair in data):
        raise ValueError("the data must be pairs of counts, (heads, tails)")
    return data
