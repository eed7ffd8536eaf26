"""Robust losses, and iteratively reweighted least squares (IRLS).

With residual r and threshold c, the losses and their weights are:

name      loss                                               weight
squared   r^2                                                1
absolute  |r|                                                1 / |r|
huber     r^2 / 2 for |r| <= c, or else c (|r| - c/2)        1, or else c / |r|
cauchy    c^2 ln(1 + (r/c)^2) / 2                            1 / (1 + (r/c)^2)
biweight  c^2 (1 - (1 - (r/c)^2)^3) / 6, or c^2 / 6 past c   (1 - (r/c)^2)^2, or else 0

X includes its column of ones, if the model has an intercept.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

from sympy import Expr, log

from mlexam.solvers import linalg
from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, exact, rows, vector


class _Loss(NamedTuple):
    """Functions of |r| and c. A weight takes floats as well as exact values."""

    value: Callable[[Expr, Expr], Expr]
    weight: Callable[[Any, Any], Any]
    has_threshold: bool = True


_LOSSES = {
    "squared": _Loss(lambda r, c: r**2, lambda r, c: 1, has_threshold=False),
    "absolute": _Loss(lambda r, c: r, lambda r, c: 1 / r, has_threshold=False),
    "huber": _Loss(
        lambda r, c: r**2 / 2 if r <= c else c * (r - c / 2), lambda r, c: c / max(r, c)
    ),
    "cauchy": _Loss(
        lambda r, c: c**2 * log(1 + (r / c) ** 2) / 2, lambda r, c: 1 / (1 + (r / c) ** 2)
    ),
    "biweight": _Loss(
        lambda r, c: c**2 * (1 - (1 - (min(r, c) / c) ** 2) ** 3) / 6,
        lambda r, c: (1 - (min(r, c) / c) ** 2) ** 2,
    ),
}


def loss(r: Scalar, name: str, c: Scalar | None = None) -> Expr:
    """The loss of one residual.

    >>> loss(-5, "squared"), loss(-5, "absolute"), loss(-5, "huber", c=2)
    (25, 5, 8)
    """
    chosen, threshold = _choose(name, c)
    return chosen.value(abs(exact(r)), threshold)


def weight(r: Scalar, name: str, c: Scalar | None = None) -> Expr:
    """The IRLS weight of one residual, in proportion to the loss's slope over r.

    >>> weight(-5, "absolute"), weight(-5, "huber", c=2), weight(-4, "cauchy", c=2)
    (1/5, 2/5, 1/5)
    """
    chosen, threshold = _choose(name, c)
    if name == "absolute" and exact(r).is_zero:
        raise Undefined("the absolute loss has no weight at a residual of zero")
    return exact(chosen.weight(abs(exact(r)), threshold))


def weighted_least_squares(X: Rows, y: Vector, weights: Vector) -> Vec:
    """The theta with the least weighted sum of squared residuals. Undefined if it is not unique.

    >>> weighted_least_squares([[1], [2]], [2, 10], weights=[1, "1/4"])
    [7/2]
    """
    (table, targets), w = _data(X, y), vector(weights)
    if len(w) != len(targets):
        raise ValueError(f"there are {len(w)} weights for {len(targets)} examples")
    if any(value < 0 for value in w):
        raise ValueError("a weight is negative")
    columns = linalg.columns(table)
    weighted = [linalg.elementwise(w, column) for column in columns]
    gram = [linalg.apply(weighted, column) for column in columns]
    return linalg.solve(gram, linalg.apply(weighted, targets))


def irls_step(X: Rows, y: Vector, theta: Vector, name: str, c: Scalar | None = None) -> Vec:
    """One exact pass: weigh the residuals of theta as they are, with no scale, and fit again.

    >>> irls_step([[1], [1], [1]], [1, 3, 12], theta=[2], name="huber", c=2)
    [32/11]
    """
    table, targets = _data(X, y)
    residuals = linalg.subtract(targets, linalg.apply(table, theta))
    return weighted_least_squares(table, targets, [weight(r, name, c) for r in residuals])


def irls(
    X: Rows,
    y: Vector,
    name: str,
    c: Scalar | None = None,
    *,
    scale: Scalar | Literal["mad"] = 1,
    start: Vector | None = None,
    tolerance: float = 1e-12,
    max_steps: int = 10_000,
) -> list[float]:
    """Run IRLS in floating point, from `start` or else from the least-squares fit.

    Residuals are divided by `scale` before they are weighed. With "mad" it is median |r| / 0.6745,
    found again in each pass as in statsmodels. The passes stop when no fitted value moves by more
    than `tolerance` times the larger of the biggest fitted value and the median |r|, or when
    that scale is zero.

    The Cauchy and biweight losses have local minima, so the start can matter. The absolute loss is
    refused, since its weights are infinite at its solution; Huber's with a small c comes close.
    Undefined if a weighted fit is not unique or the steps run out.

    >>> X = [[1, 0], [1, 1], [1, 2], [1, 3], [1, 4]]
    >>> [round(t, 6) for t in irls(X, [1, 3, 50, 7, 9], "huber", c=1)]
    [1.25, 2.0]
    """
    import numpy as np

    chosen, threshold = _choose(name, c)
    if name == "absolute":
        raise ValueError("IRLS cannot finish with the absolute loss; use huber with a small c")
    if scale != "mad" and exact(scale) <= 0:
        raise ValueError(f"the scale must be positive, not {scale}")
    table, targets = _data(X, y)
    plain = weighted_least_squares(table, targets, [1] * len(targets))  # checks the rank exactly
    first = plain if start is None else vector(start)
    if len(first) != len(plain):
        raise ValueError(f"the start has {len(first)} entries for {len(plain)} columns")

    A, b, limit = np.array(table, dtype=float), np.array(targets, dtype=float), float(threshold)
    theta: Any = np.array(first, dtype=float)
    fitted = A @ theta
    for _ in range(max_steps):
        sizes = abs(b - fitted)
        typical = float(np.median(sizes))
        spread = typical / NormalDist().inv_cdf(0.75) if scale == "mad" else float(exact(scale))
        if spread == 0:
            return [float(t) for t in theta]  # most points fit exactly, and the rest weigh nothing
        roots = np.sqrt([chosen.weight(r / spread, limit) for r in sizes])
        theta, _, rank, _ = np.linalg.lstsq(A * roots[:, None], b * roots, rcond=None)
        if rank < len(first):
            raise Undefined("too few points have any weight to fix the fit")
        previous, fitted = fitted, A @ theta
        if abs(fitted - previous).max() <= tolerance * max(abs(fitted).max(), typical):
            return [float(t) for t in theta]
    raise Undefined(f"IRLS has not converged after {max_steps} steps")


def irls_location(
    xs: Vector,
    name: str,
    c: Scalar | None = None,
    *,
    scale: Scalar | Literal["mad"] = 1,
    start: Scalar | None = None,
    tolerance: float = 1e-12,
    max_steps: int = 10_000,
) -> float:
    """A robust centre of some values: `irls` with an intercept alone, from the mean by default.

    >>> round(irls_location([1, 2, 3, 50], "huber", c=3), 6)
    3.0
    """
    values = vector(xs)
    (centre,) = irls(
        [[1] for _ in values],
        values,
        name,
        c,
        scale=scale,
        start=None if start is None else [start],
        tolerance=tolerance,
        max_steps=max_steps,
    )
    return centre


def _choose(name: str, c: Scalar | None) -> tuple[_Loss, Expr]:
    if name not in _LOSSES:
        raise ValueError(f"{name!r} is not a loss; choose from {', '.join(_LOSSES)}")
    if not _LOSSES[name].has_threshold:
        return _LOSSES[name], exact(1)
    if c is None or exact(c) <= 0:
        raise ValueError(f"the {name} loss needs a positive threshold c")
    return _LOSSES[name], exact(c)


def _data(X: Rows, y: Vector) -> tuple[list[Vec], Vec]:
    table, targets = rows(X), vector(y)
    if len(table) != len(targets):
        raise ValueError(f"X has {len(table)} rows, but y has {len(targets)} values")
    if len({len(row) for row in table}) > 1:
        raise ValueError("the rows of X differ in length")
    if not table:
        raise Undefined("a fit to no examples")
    return table, targets
