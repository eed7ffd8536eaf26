"""Gradient descent with a fixed learning rate. Every weight is updated from the same gradient."""

from collections.abc import Callable
from typing import Literal

from sympy import Expr

from mlexam.solvers import _linear, linalg, regression
from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, exact, vector
from mlexam.solvers.regression import Scaling

Behaviour = Literal["approaches", "lands", "overshoots", "cycles", "diverges"]


def step(theta: Vector, gradient: Vector, rate: Scalar) -> Vec:
    """theta - rate * gradient.

    >>> step([1, 2], [4, -10], 0.1)
    [3/5, 3]
    """
    weights, slopes = vector(theta), vector(gradient)
    if len(weights) != len(slopes):
        raise ValueError(f"there are {len(weights)} weights, but {len(slopes)} derivatives")
    return linalg.subtract(weights, linalg.scale(_positive(rate, "learning rate"), slopes))


def descend(
    gradient: Callable[[Vec], Vector], start: Vector, rate: Scalar, steps: int
) -> list[Vec]:
    """The start and the point after each step, exactly, for any function with this gradient.

    >>> descend(lambda theta: [2 * theta[0]], [8], "1/4", steps=3)
    [[8], [4], [2], [1]]
    """
    if steps < 0:
        raise ValueError("the number of steps cannot be negative")
    path = [vector(start)]
    for _ in range(steps):
        path.append(step(path[-1], gradient(path[-1]), rate))
    return path


def fit(
    X: Rows,
    y: Vector,
    start: Vector,
    rate: Scalar,
    *,
    scaling: Scaling = "sum",
    tolerance: float = 1e-10,
    max_steps: int = 100_000,
) -> list[float]:
    """Descend `regression.loss`, in floats, until no derivative is larger than `tolerance`.

    Undefined if the descent diverges or the steps run out.

    >>> theta = fit(regression.design([1, 2, 3, 4]), [6, 5, 7, 10], [0, 0], 0.02)
    >>> [round(weight, 6) for weight in theta]
    [3.5, 1.4]
    """
    import numpy as np  # slow to load, and drawing an exam never needs it

    examples, targets = _linear.data(X, y)
    alpha = float(_positive(rate, "learning rate"))
    twice = 2 * float(_linear.factor(scaling, len(examples)))
    hessian = twice * np.array(regression.gram(examples).tolist(), dtype=float)
    pull = twice * np.array(regression.moment(examples, targets), dtype=float)
    theta = np.array(_linear.weights(examples, start), dtype=float)
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(max_steps + 1):
            slopes = hessian @ theta - pull
            if not np.isfinite(slopes).all():
                raise Undefined("gradient descent diverges: the learning rate is too large")
            if np.abs(slopes).max() <= tolerance:
                return [float(weight) for weight in theta]
            theta = theta - alpha * slopes
    raise Undefined(f"gradient descent has not converged after {max_steps} steps")


def contraction(curvature: Scalar, rate: Scalar) -> Expr:
    """What each step multiplies theta - minimum by, on a parabola with this second derivative.

    >>> contraction(4, 0.1), contraction(4, 0.6)
    (3/5, -7/5)
    """
    return 1 - _positive(rate, "learning rate") * _positive(curvature, "curvature")


def critical_rate(curvature: Scalar) -> Expr:
    """Descent on a parabola with this second derivative converges at just the rates below this.

    >>> critical_rate(4)
    1/2
    """
    return 2 / _positive(curvature, "curvature")


def behaviour(factor: Scalar) -> Behaviour:
    """What descent does when each step multiplies theta - minimum by this factor.

    It `approaches` from one side, `lands` in one step, `overshoots` but converges, `cycles`
    between two points or `diverges`. Undefined for 1, where it never moves.

    >>> behaviour(contraction(4, 0.4)), behaviour(contraction(4, 0.5))
    ('overshoots', 'cycles')
    """
    r = exact(factor)
    if r == 1:
        raise Undefined("the steps do not move")
    if abs(r) >= 1:
        return "cycles" if r == -1 else "diverges"
    if r == 0:
        return "lands"
    return "approaches" if r > 0 else "overshoots"


def _positive(value: Scalar, name: str) -> Expr:
    number = exact(value)
    if number <= 0:
        raise ValueError(f"the {name} must be positive")
    return number
