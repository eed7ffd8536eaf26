"""Least squares. X includes its column of ones, so theta[0] is the intercept.

`scaling` says what multiplies the sum of squared errors over m examples: 1 for `"sum"`, 1/2 for
`"half-sum"`, 1/m for `"mean"` and 1/(2m) for `"half-mean"`. It does not move the minimum.
"""

from collections.abc import Iterable

from sympy import Expr, Matrix

from mlexam.solvers import _linear, linalg
from mlexam.solvers._linear import Scaling as Scaling
from mlexam.solvers.exact import Rows, Scalar, Vec, Vector, exact, vector


def features(x: Scalar | Vector) -> Vec:
    """One example with x_0 = 1 in front.

    >>> features(3), features([3, 4])
    ([1, 3], [1, 3, 4])
    """
    return [exact(1), *vector(x if isinstance(x, Iterable) and not isinstance(x, str) else [x])]


def design(examples: Iterable[Scalar | Vector] | Matrix) -> Matrix:
    """The design matrix: a row per example, with a first column of ones.

    >>> design([2, 5])
    Matrix([
    [1, 2],
    [1, 5]])
    """
    rows_given = examples.tolist() if isinstance(examples, Matrix) else examples
    return Matrix(_linear.table(features(x) for x in rows_given))


def gram(X: Rows) -> Matrix:
    """X^T X.

    >>> gram(design([2, 5])).tolist()
    [[2, 7], [7, 29]]
    """
    examples = _linear.table(X)
    return linalg.multiply(linalg.columns(examples), examples)


def rank(X: Rows) -> int:
    """The exact number of independent columns. X^T X is invertible only if that is all of them.

    >>> rank(design([(1, 2), (2, 4), (5, 10)]))
    2
    """
    return Matrix(_linear.table(X)).rank()


def moment(X: Rows, y: Vector) -> Vec:
    """X^T y.

    >>> moment(design([2, 5]), [1, 3])
    [4, 17]
    """
    examples, targets = _linear.data(X, y)
    return linalg.apply(linalg.columns(examples), targets)


def least_squares(X: Rows, y: Vector) -> Vec:
    """The theta that solves the normal equations. Undefined if X^T X is singular.

    >>> least_squares(design([1, 2, 3, 4]), [6, 5, 7, 10])
    [7/2, 7/5]
    """
    examples, targets = _linear.data(X, y)
    return linalg.solve(gram(examples), moment(examples, targets))


def predict(theta: Vector, x: Scalar | Vector) -> Expr:
    """The prediction for one example, given without its leading 1.

    >>> predict([1, 2], 3)
    7
    """
    weights, example = vector(theta), features(x)
    if len(weights) != len(example):
        raise ValueError(
            f"an intercept and {len(example) - 1} features need {len(example)} weights"
        )
    return linalg.dot(weights, example)


def errors(X: Rows, y: Vector, theta: Vector) -> Vec:
    """Each prediction minus its target.

    >>> errors(design([1, 2]), [3, 3], [0, 2])
    [-1, 1]
    """
    examples, targets = _linear.data(X, y)
    return linalg.subtract(linalg.apply(examples, _linear.weights(examples, theta)), targets)


def loss(X: Rows, y: Vector, theta: Vector, *, scaling: Scaling = "sum") -> Expr:
    """The sum of squared errors, scaled.

    >>> loss(design([1, 2]), [3, 3], [0, 2], scaling="half-mean")
    1/2
    """
    misses = errors(X, y, theta)
    return _linear.factor(scaling, len(misses)) * linalg.squared_norm(misses)


def gradient(X: Rows, y: Vector, theta: Vector, *, scaling: Scaling = "sum") -> Vec:
    """The gradient of `loss` with respect to theta: 2 X^T (X theta - y), scaled.

    >>> gradient(design([1, 2]), [3, 3], [0, 2])
    [0, 2]
    """
    examples = _linear.table(X)
    pull = linalg.apply(linalg.columns(examples), errors(examples, y, theta))
    return linalg.scale(2 * _linear.factor(scaling, len(examples)), pull)
