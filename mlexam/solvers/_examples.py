"""Reads the examples, labels and probabilities that a model is given."""

from collections.abc import Iterable
from typing import TypeAlias

from sympy import Matrix

from mlexam.solvers.exact import Scalar, Vec, Vector, rows, vector

Example: TypeAlias = Scalar | Vector
Examples: TypeAlias = Iterable[Example] | Matrix

_MANY = (list, tuple, Matrix, Iterable)  # the abstract class is the slowest to test for


def example(x: Example, size: int | None = None) -> Vec:
    """The features of one example. A lone number is one feature."""
    entries = vector(x if isinstance(x, _MANY) and not isinstance(x, str) else [x])
    if size is not None and len(entries) != size:
        raise ValueError(f"an example has {len(entries)} features where {size} are expected")
    return entries


def examples(X: Examples) -> list[Vec]:
    """A row per example, all of one length."""
    table = rows(X) if isinstance(X, Matrix) else [example(x) for x in X]
    if not table:
        raise ValueError("there are no examples")
    if len({len(row) for row in table}) > 1:
        raise ValueError("the examples have different numbers of features")
    return table


def signs(y: Vector, count: int) -> list[int]:
    """Labels that are 0 and 1, or -1 and +1, as -1 and +1."""
    labels = [float(label) for label in y]
    if len(labels) != count:
        raise ValueError(f"there are {count} examples but {len(labels)} labels")
    if not (set(labels) <= {0, 1} or set(labels) <= {-1, 1}):
        raise ValueError("the labels must be 0 and 1, or -1 and +1")
    return [1 if label == 1 else -1 for label in labels]


def probabilities(values: Vector, what: str) -> Vec:
    found = vector(values)
    if not all(0 <= float(p) <= 1 for p in found):
        raise ValueError(f"{what} must lie between 0 and 1")
    return found
