"""Linear classifiers and logistic regression, for two classes.

theta[0] is the intercept, and examples are given without a leading 1. Labels are 0 and 1, or -1
and +1. Logarithms are natural. Irrational results are good to 50 digits, except those of `fit`.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from sympy import Expr, Float, exp, log

from mlexam.solvers import linalg
from mlexam.solvers._examples import Example, Examples, example, examples, signs
from mlexam.solvers._pivoting import feasible, fraction, semidefinite_rank
from mlexam.solvers.exact import (
    Scalar,
    Undefined,
    Vec,
    Vector,
    divide,
    exact,
    precise,
    total,
    vector,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_Array: TypeAlias = "NDArray[np.float64]"


def score(theta: Vector, x: Example) -> Expr:
    """theta_0 + theta_1 x_1 + ..., which logistic regression reads as the log-odds of class 1.

    >>> score([1, 2, -1], [3, 4])
    3
    """
    intercept, *weights = vector(theta)
    return intercept + linalg.dot(weights, example(x, len(weights)))


def decide(value: Scalar, threshold: Scalar = 0) -> int:
    """Class 1 if a score or a probability is above the threshold, 0 if below. Undefined at it.

    >>> decide(-2), decide(0.7, threshold=0.5)
    (0, 1)
    """
    excess = precise(exact(value) - exact(threshold))
    if excess.is_zero:
        raise Undefined("a point on the decision boundary")
    return 1 if excess > 0 else 0


def boundary(theta: Vector) -> Vec:
    """The slope and intercept of the line where the score is 0, with x_2 as a function of x_1.

    Undefined if theta_2 is 0.

    >>> boundary([-6, 1, 2])
    [-1/2, 3]
    """
    weights = vector(theta)
    if len(weights) != 3:
        raise ValueError("a boundary in the plane needs an intercept and two weights")
    return [divide(-weights[1], weights[2]), divide(-weights[0], weights[2])]


def sigmoid(z: Scalar) -> Expr:
    """1 / (1 + e^-z).

    >>> sigmoid(0), round(float(sigmoid(1)), 4)
    (1/2, 0.7311)
    """
    return _sigmoid(exact(z))


def odds(p: Scalar) -> Expr:
    """p / (1 - p). Undefined at 1.

    >>> odds(0.8)
    4
    """
    return divide(_probability(p), 1 - exact(p))


def logit(p: Scalar) -> Expr:
    """The log-odds: the score whose sigmoid is p. Undefined at 0 and 1.

    >>> logit(0.8)
    log(4)
    """
    return _log(odds(p))


def probability(theta: Vector, x: Example) -> Expr:
    """P(y = 1 | x).

    >>> round(float(probability([-1, 2], 1)), 4)
    0.7311
    """
    return sigmoid(score(theta, x))


def costs(p: Vector, y: Vector) -> Vec:
    """Each example's negative log-likelihood, where p holds the probabilities of class 1.

    Undefined if a true label has probability 0.

    >>> [round(float(cost), 4) for cost in costs([0.8, 0.8], [1, 0])]
    [0.2231, 1.6094]
    """
    chances = [_probability(chance) for chance in p]
    pairs = zip(chances, signs(y, len(chances)), strict=True)
    return [precise(-_log(chance if sign > 0 else 1 - chance)) for chance, sign in pairs]


def residuals(p: Vector, y: Vector) -> Vec:
    """p - y with y as 0 or 1: the derivative of each example's cost with respect to its score.

    >>> residuals([0.8, 0.8], [1, 0])
    [-1/5, 4/5]
    """
    chances = [_probability(chance) for chance in p]
    return linalg.subtract(chances, [max(sign, 0) for sign in signs(y, len(chances))])


def loss(theta: Vector, X: Examples, y: Vector, *, penalty: Scalar = 0, mean: bool = False) -> Expr:
    """The sum of the costs, or their mean, plus penalty * |theta[1:]|^2 (with no half).

    >>> round(float(loss([0, 1], [1, 2], [1, 0])), 4)
    2.4402
    """
    weights, data = vector(theta), examples(X)
    margins = linalg.elementwise(signs(y, len(data)), [score(weights, x) for x in data])
    # From the margins, since a probability very near 1 leaves no digits in 1 - p.
    fitting = total(precise(log(1 + exp(-m))) for m in margins) / (len(data) if mean else 1)
    return fitting + _strength(penalty) * linalg.squared_norm(weights[1:])


def gradient(
    theta: Vector, X: Examples, y: Vector, *, penalty: Scalar = 0, mean: bool = False
) -> Vec:
    """The gradient of `loss`, with the intercept first.

    >>> gradient([0, 0, 0], [[3, 2]], [1])
    [-1/2, -3/2, -1]
    """
    weights, data = vector(theta), examples(X)
    errors = residuals([probability(weights, x) for x in data], y)
    fitting = linalg.apply(linalg.columns([1, *x] for x in data), errors)
    return linalg.add(
        linalg.scale(divide(1, len(data) if mean else 1), fitting),
        linalg.scale(2 * _strength(penalty), [0, *weights[1:]]),
    )


def step(
    theta: Vector, X: Examples, y: Vector, rate: Scalar, *, penalty: Scalar = 0, mean: bool = False
) -> Vec:
    """One step of gradient descent on `loss`. Give one example for a stochastic step.

    >>> step([0, 0, 0], [[3, 2]], [1], rate=0.1)
    [1/20, 3/20, 1/10]
    """
    weights = vector(theta)
    slope = gradient(weights, X, y, penalty=penalty, mean=mean)
    return linalg.subtract(weights, linalg.scale(rate, slope))


def fit(
    X: Examples,
    y: Vector,
    *,
    penalty: Scalar = 0,
    mean: bool = False,
    tolerance: float = 1e-10,
    max_steps: int = 200,
) -> Vec:
    """The theta that minimises `loss`, by Newton's method in floating point.

    scikit-learn's C is 1 / (2 * penalty). It stops when a step moves the weights of the
    standardised features by less than `tolerance`, relative to their size.

    Undefined if the steps run out or there is only one class. Without a penalty, also if the
    features are collinear, or if a hyperplane separates the classes, even with points lying on
    it: the weights then grow without end. Those two tests are exact.

    >>> [round(float(t), 4) for t in fit([0, 0, 0, 1, 1], [0, 0, 1, 0, 1])]
    [-0.6931, 0.6931]
    """
    import numpy as np  # slow to load, and drawing an exam never needs it

    data = examples(X)
    labels, strength = signs(y, len(data)), _strength(penalty) * (len(data) if mean else 1)
    if len(set(labels)) == 1:
        raise Undefined("there is only one class, so the intercept grows without end")
    if strength.is_zero:
        _require_a_minimum(data, labels)

    raw = np.array(data, dtype=float)
    centre = raw.mean(axis=0)
    spread = np.where(np.ptp(raw, axis=0) > 0, raw.std(axis=0), 1)
    signed = np.array(labels)[:, None] * np.c_[np.ones(len(raw)), (raw - centre) / spread]
    found = _newton(signed, np.r_[0, 2 * float(strength) / spread**2], tolerance, max_steps)
    weights = found[1:] / spread
    return [Float(float(t)) for t in (found[0] - weights @ centre, *weights)]


def _require_a_minimum(data: list[Vec], labels: list[int]) -> None:
    signed = (linalg.scale(sign, [1, *x]) for x, sign in zip(data, labels, strict=True))
    A = [[fraction(entry) for entry in column] for column in linalg.columns(signed)]
    # Stiemke's lemma: the classes overlap just when positive multiples of the y x cancel.
    if not feasible(A, [-sum(row) for row in A]):
        raise Undefined("the classes are separable, so without a penalty there is no best fit")
    gram = [[sum(a * b for a, b in zip(u, v, strict=True)) for v in A] for u in A]
    if semidefinite_rank(gram) != len(A):
        raise Undefined("the features are collinear, or one is constant (give no column of ones)")


def _newton(signed: _Array, curvature: _Array, tolerance: float, max_steps: int) -> _Array:
    import numpy as np

    def objective(theta: _Array) -> float:
        return float(np.logaddexp(0, -signed @ theta).sum() + curvature @ theta**2 / 2)

    theta: _Array = np.zeros(len(curvature))
    for _ in range(max_steps):
        wrong, right = (np.exp(-np.logaddexp(0, sign * signed @ theta)) for sign in (1, -1))
        hessian = signed.T * (wrong * right) @ signed + np.diag(curvature)
        try:
            move = np.linalg.solve(hessian, signed.T @ wrong - curvature * theta)
        except np.linalg.LinAlgError:
            raise Undefined("the loss is too flat for floating point to find its minimum") from None
        if np.abs(move).max() <= tolerance * (1 + np.abs(theta).max()):
            return theta + move
        # A full step can overshoot. Near the minimum, a rise as small as rounding is no sign of it.
        while objective(theta + move) > objective(theta) * (1 + 1e-12):
            move /= 2
        theta = theta + move
    raise Undefined(f"the fit has not converged after {max_steps} steps")


@lru_cache(maxsize=256, typed=True)  # a class's sheets share a few scores
def _sigmoid(z: Expr) -> Expr:
    return precise(1 / (1 + exp(-z)))


def _log(x: Expr) -> Expr:
    if x.is_zero:
        raise Undefined("the logarithm of zero")
    return log(x)


def _probability(p: Scalar) -> Expr:
    if not 0 <= exact(p) <= 1:
        raise ValueError(f"{p} is not a probability")
    return exact(p)


def _strength(penalty: Scalar) -> Expr:
    if exact(penalty) < 0:
        raise ValueError("the penalty must not be negative")
    return exact(penalty)
