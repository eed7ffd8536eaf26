"""Measures of prediction error. The true values come first, as in scikit-learn."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from sympy import Expr, Matrix, sqrt

from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, divide, rows, total, vector
from mlexam.solvers.linalg import squared_norm
from mlexam.solvers.statistics import deviations, mean

T = TypeVar("T")


def residuals(y_true: Vector, y_pred: Vector) -> Vec:
    """Each prediction minus its true value.

    >>> residuals([3, 5], [4, 2])
    [1, -3]
    """
    return [predicted - true for true, predicted in _pairs(vector(y_true), vector(y_pred))]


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


def error_rate(y_true: Iterable[Hashable], y_pred: Iterable[Hashable]) -> Expr:
    """The fraction of labels that are predicted wrongly: one minus the accuracy.

    >>> error_rate(["cat", "dog", "dog"], ["cat", "cat", "dog"])
    1/3
    """
    pairs = _pairs(y_true, y_pred)
    return divide(sum(1 for true, predicted in pairs if true != predicted), len(pairs))


def confusion_matrix(
    y_true: Iterable[Hashable], y_pred: Iterable[Hashable], labels: Iterable[Hashable] | None = None
) -> Matrix:
    """Counts, with a row for each true class and a column for each predicted class.

    The classes are in the order of `labels`, which must hold them all, or else sorted.

    >>> confusion_matrix(["cat", "dog", "dog"], ["cat", "cat", "dog"])
    Matrix([
    [1, 0],
    [1, 1]])
    """
    counts = Counter(_pairs(y_true, y_pred))
    seen: list[Any] = list(dict.fromkeys(label for pair in counts for label in pair))
    order = sorted(seen) if labels is None else list(labels)
    if len(set(order)) < len(order):
        raise ValueError("labels names a class twice")
    if missing := [label for label in seen if label not in order]:
        raise ValueError(f"labels lacks the class {missing[0]!r}")
    return Matrix([[counts[true, predicted] for predicted in order] for true in order])


def confusion_error(confusion: Rows) -> Expr:
    """The error rate from a confusion matrix: the share of the counts off its diagonal.

    >>> confusion_error([[1, 0], [1, 1]])
    1/3
    """
    counts = _square(confusion)
    return 1 - divide(total(row[i] for i, row in enumerate(counts)), total(map(total, counts)))


def recall(confusion: Rows, index: int) -> Expr:
    """The share of a class's examples that are predicted as it. Rows are the true classes.

    >>> recall([[1, 0], [1, 1]], index=1)
    1/2
    """
    row = _square(confusion, index)[index]
    if not any(row):
        raise Undefined("the recall of a class with no examples")
    return divide(row[index], total(row))


def precision(confusion: Rows, index: int) -> Expr:
    """The share of the predictions of a class that are right. Columns are the predicted classes.

    >>> precision([[1, 0], [1, 1]], index=1)
    1
    """
    column = [row[index] for row in _square(confusion, index)]
    if not any(column):
        raise Undefined("the precision of a class that is never predicted")
    return divide(column[index], total(column))


def _pairs(y_true: Iterable[T], y_pred: Iterable[T]) -> list[tuple[T, T]]:
    true, predicted = list(y_true), list(y_pred)
    if len(true) != len(predicted):
        raise ValueError(f"there are {len(true)} true values but {len(predicted)} predictions")
    return list(zip(true, predicted, strict=True))


def _square(confusion: Rows, index: int = 0) -> list[Vec]:
    counts = rows(confusion)
    if any(len(row) != len(counts) for row in counts):
        raise ValueError("a confusion matrix must be square")
    if any(count < 0 for row in counts for count in row):
        raise ValueError("a confusion matrix cannot hold a negative count")
    if not 0 <= index < len(counts):
        raise ValueError(f"there is no class {index} among {len(counts)}, which count from 0")
    return counts
