"""The conventions and input checks that least squares, ridge and the lasso share."""

from typing import Literal

from sympy import Expr

from mlexam.solvers.exact import Rows, Scalar, Vec, Vector, divide, exact, rows, vector

Scaling = Literal["sum", "half-sum", "mean", "half-mean"]


def factor(scaling: Scaling, examples: int) -> Expr:
    """What the sum of squared errors is multiplied by."""
    divisors = {"sum": 1, "half-sum": 2, "mean": examples, "half-mean": 2 * examples}
    if scaling not in divisors:
        raise ValueError(f"scaling must be one of {', '.join(divisors)}, not {scaling!r}")
    return divide(1, divisors[scaling])


def table(X: Rows) -> list[Vec]:
    try:
        examples = rows(X)
    except TypeError:
        raise ValueError("X needs a row for each example: see regression.design") from None
    if not examples or not examples[0]:
        raise ValueError("X is empty")
    if any(len(row) != len(examples[0]) for row in examples):
        raise ValueError("the rows of X differ in length")
    return examples


def data(X: Rows, y: Vector) -> tuple[list[Vec], Vec]:
    examples, targets = table(X), vector(y)
    if len(examples) != len(targets):
        raise ValueError(f"X has {len(examples)} rows, but y has {len(targets)} values")
    return examples, targets


def weights(X: list[Vec], theta: Vector) -> Vec:
    entries = vector(theta)
    if len(entries) != len(X[0]):
        raise ValueError(f"X has {len(X[0])} columns, but there are {len(entries)} weights")
    return entries


def strengths(X: list[Vec], strength: Scalar, free_intercept: bool) -> Vec:
    """The penalty's strength for each weight."""
    each = exact(strength)
    if each < 0:
        raise ValueError("the strength of a penalty cannot be negative")
    if free_intercept and any(row[0] != 1 for row in X):
        raise ValueError("a free intercept needs a first column of ones: see regression.design")
    return [exact(0) if free_intercept and j == 0 else each for j in range(len(X[0]))]
