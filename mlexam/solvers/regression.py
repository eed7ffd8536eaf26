"""Least squares. X includes its column of ones, so theta[0] is the intercept."""

from collections.abc import Iterable

from sympy import Expr, Matrix

from mlexam.solvers import linalg
from mlexam.solvers.exact import Rows, Scalar, Vec, Vector, exact, vector


def features(x: Scalar | Vector) -> Vec:
    """One example with x_0 = 1 in front.

    >>> features(3), features([3, 4])
    ([1, 3], [1, 3, 4])
    """
    return [exact(1), *vector(x if isinstance(x, Iterable) and not isinstance(x, str) else [x])]


def design(examples: Iterable[Scalar | Vector]) -> Matrix:
    """The design matrix: a row per example, with a first column of ones.

    >>> design([2, 5])
    Matrix([
    [1, 2],
    [1, 5]])
    """
    return Matrix([features(x) for x in examples])


def gram(X: Rows) -> Matrix:
    """X^T X.

    >>> gram(design([2, 5])).tolist()
    [[2, 7], [7, 29]]
    """
    return linalg.multiply(linalg.columns(X), X)


def moment(X: Rows, y: Vector) -> Vec:
    """X^T y.

    >>> moment(design([2, 5]), [1, 3])
    [4, 17]
    """
    return linalg.apply(linalg.columns(X), y)


def least_squares(X: Rows, y: Vector) -> Vec:
    """The theta that solves the normal equations. Undefined if X^T X is singular.

    >>> least_squares(design([1, 2, 3, 4]), [6, 5, 7, 10])
    [7/2, 7/5]
    """
    return linalg.solve(gram(X), moment(X, y))


def predict(theta: Vector, x: Scalar | Vector) -> Expr:
    """The prediction for one example, given without its leading 1.

    >>> predict([1, 2], 3)
    7
    """
    return linalg.dot(theta, features(x))
