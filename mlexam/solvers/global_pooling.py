"""A one-dimensional filter whose responses are pooled into one number, forwards and backwards."""

from typing import Literal, TypeAlias

from sympy import Expr

from mlexam.solvers import convolution
from mlexam.solvers.exact import Scalar, Vec, Vector, argmax, argmin, exact, total, vector

Pooling: TypeAlias = Literal["max", "min", "mean"]


def responses(x: Vector, w: Vector, bias: Scalar = 0) -> Vec:
    """The filter's dot product with each window, plus the bias. It is not flipped or padded.

    >>> responses([1, 0, 2, 3], [2, -1])
    [2, -2, 1]
    """
    return list(convolution.correlate([vector(x)], [vector(w)], bias))


def pool(pooling: Pooling, z: Vector) -> Expr:
    """The largest response, the smallest, or their mean.

    >>> pool("min", [2, -2, 1]), pool("mean", [2, -2, 1])
    (-2, 1/3)
    """
    values = vector(z)
    if _checked(pooling) == "mean":
        return total(values) / len(values)
    return max(values) if pooling == "max" else min(values)


def slopes(pooling: Pooling, z: Vector) -> Vec:
    """The pooled value's derivative in each response. Undefined if the winners tie.

    >>> slopes("max", [2, -2, 1]), slopes("mean", [2, -2, 1])
    ([1, 0, 0], [1/3, 1/3, 1/3])
    """
    values = vector(z)
    if _checked(pooling) == "mean":
        return [exact(1) / len(values) for _ in values]
    winner = argmax(values) if pooling == "max" else argmin(values)
    return [exact(1 if i == winner else 0) for i in range(len(values))]


def filter_gradient(x: Vector, errors: Vector) -> Vec:
    """The gradient in the filter's weights: the sum of each response's error times its window.

    >>> filter_gradient([1, 0, 2, 3], [0, 4, 0])
    [0, 8]
    """
    return responses(x, errors)  # weight j met the entries from j onwards, one for each response


def _checked(pooling: Pooling) -> Pooling:
    if pooling not in ("max", "min", "mean"):
        raise ValueError(f"there is no pooling called {pooling!r}")
    return pooling
