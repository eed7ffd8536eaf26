"""EM for a mixture of Gaussians on a line. Irrational results are good to 50 digits."""

from typing import Any, NamedTuple

from sympy import Expr, log

from mlexam.solvers import _em, linalg, probability
from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, precise, total, vector
from mlexam.solvers.statistics import mean, weighted_mean, weighted_variance


class Mixture(NamedTuple):
    """One entry per component. The spreads are variances, not standard deviations."""

    weights: Vec
    means: Vec
    variances: Vec


def mixture(weights: Vector, means: Vector, variances: Vector) -> Mixture:
    """A mixture with exact parameters.

    >>> mixture([0.5, 0.5], [0, 2], [1, 1]).weights
    [1/2, 1/2]
    """
    model = Mixture(_em.distribution(weights, "the weights"), vector(means), vector(variances))
    if len({len(group) for group in model}) > 1:
        raise ValueError("each component needs one weight, one mean and one variance")
    return model


def densities(x: Scalar, model: Mixture) -> Vec:
    """Each component's own density at x, before it is weighted.

    >>> [round(float(p), 4) for p in densities(0, mixture([0.5, 0.5], [0, 2], [1, 1]))]
    [0.3989, 0.054]
    """
    components = zip(model.means, model.variances, strict=True)
    return [precise(probability.gaussian(x, mu, variance)) for mu, variance in components]


def density(x: Scalar, model: Mixture) -> Expr:
    """The mixture's density at x.

    >>> round(float(density(0, mixture([0.5, 0.5], [0, 2], [1, 1]))), 4)
    0.2265
    """
    return linalg.dot(model.weights, densities(x, model))


def e_step(xs: Vector, model: Mixture) -> list[Vec]:
    """The responsibilities: a row per point and a column per component.

    >>> [round(float(r), 4) for r in e_step([0], mixture([0.5, 0.5], [0, 2], [1, 1]))[0]]
    [0.8808, 0.1192]
    """
    return [probability.posterior(model.weights, densities(x, model)) for x in vector(xs)]


def m_step(xs: Vector, responsibilities: Rows) -> Mixture:
    """New weights, means and variances. Each variance is taken about the new mean.

    >>> m_step([0, 2, 5, 9], [[1, 0], [1, 0], [0, 1], [0, 1]])
    Mixture(weights=[1/2, 1/2], means=[1, 7], variances=[1, 4])
    """
    data, shares = vector(xs), linalg.columns(responsibilities)
    means = [weighted_mean(data, r) for r in shares]
    variances = [weighted_variance(data, r, mu) for r, mu in zip(shares, means, strict=True)]
    return Mixture([mean(r) for r in shares], means, variances)


def log_likelihood(xs: Vector, model: Mixture) -> Expr:
    """The natural log of the data's density.

    >>> round(float(log_likelihood([0], mixture([1], [0], [1]))), 4)
    -0.9189
    """
    return total(log(density(x, model)) for x in vector(xs))


def fit(
    xs: Vector,
    start: Mixture,
    *,
    steps: int | None = None,
    tolerance: float = 1e-10,
    max_steps: int = 10_000,
) -> Mixture:
    """Run EM in floating point, for `steps` rounds or until no parameter moves over `tolerance`.

    Undefined if `max_steps` are not enough, or if a component collapses onto one point: its
    variance falls to 1e-20 of the data's.

    >>> model = fit([0, 2, 20, 24], mixture([0.5, 0.5], [0, 9], [4, 4]))
    >>> [round(float(mu), 6) for mu in model.means]
    [1.0, 22.0]
    """
    import numpy as np

    x = np.array(vector(xs), dtype=float)[:, None]
    if not len(x) or min(start.variances) <= 0:
        raise Undefined("no data, or a variance that is not positive")

    def step(weights: Any, means: Any, variances: Any) -> _em.Arrays:
        r = _em.posteriors(np.log(weights / np.sqrt(variances)) - (x - means) ** 2 / variances / 2)
        means = (r * x).sum(axis=0) / r.sum(axis=0)
        variances = (r * (x - means) ** 2).sum(axis=0) / r.sum(axis=0)
        if variances.min() <= 1e-20 * x.var() or not np.ptp(x):
            raise Undefined("a component has collapsed onto one point")
        return r.mean(axis=0), means, variances

    return Mixture(*map(_em.decimals, _em.iterate(step, start, steps, tolerance, max_steps)))
