"""Measures of prediction error. The true values come first, as in scikit-learn."""

from sympy import Expr, sqrt

from mlexam.solvers.exact import Scalar, Vec, Vector, divide, vector
from mlexam.solvers.linalg import squared_norm, subtract
from mlexam.solvers.statistics import deviations, mean


def residuals(y_true: Vector, y_pred: Vector) -> Vec:
    """Each prediction minus its true value.

    >>> residuals([3, 5], [4, 2])
    [1, -3]
    """
    return subtract(y_pred, y_true)


def mean_square(errors: Vector) -> Expr:
    """The mean of the squares.

    >>> mean_square([1, -3])
    5
    """
    return mean(e**2 for e in vector(errors))


def mse(y_true: Vector, y_pred: Vector) -> Expr:
    """The mean squared error.

    >>> mse([3, 5], [4, 2])
    5
    """
    return mean_square(residuals(y_true, y_pred))


def rmse(y_true: Vector, y_pred: Vector) -> Expr:
    """The root of the mean squared error.

    >>> rmse([3, 5], [4, 2])
    sqrt(5)
    """
    return sqrt(mse(y_true, y_pred))


def explained(y_true: Vector, sse: Scalar) -> Expr:
    """R^2 from a sum of squared errors. Undefined if the true values are all equal.

    >>> explained([1, 2, 3], sse=1)
    1/2
    """
    return 1 - divide(sse, squared_norm(deviations(y_true)))


def r2(y_true: Vector, y_pred: Vector) -> Expr:
    """1 - SSE/SST, which is negative for predictions that are worse than the mean.

    >>> r2([1, 2, 3], [3, 2, 1])
    -3
    """
    y = vector(y_true)
    return explained(y, squared_norm(residuals(y, y_pred)))
