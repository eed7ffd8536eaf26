"""Splitting two classes by a threshold on one feature."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from sympy import Expr

from mlexam.solvers.exact import Scalar, Undefined, Vec, Vector, exact, vector

Label = TypeVar("Label", bound=Hashable)


def separable(z: Vector, y: Iterable[Hashable]) -> bool:
    """Whether every value of one class is strictly below every value of the other.

    >>> separable([1, 2, 5], "aab"), separable([1, 2, 5], "aba")
    (True, False)
    """
    (_, low), (_, high) = _classes(z, y)
    return bool(low[-1] < high[0])


def threshold(z: Vector, y: Iterable[Hashable]) -> Expr:
    """The middle of the gap between the classes. Undefined if they touch or overlap.

    >>> threshold([1, 2, 5], "aab")
    7/2
    """
    (_, low), (_, high) = _classes(z, y)
    if low[-1] >= high[0]:
        raise Undefined("no threshold separates the classes")
    return (low[-1] + high[0]) / 2


def classify(z: Vector, y: Iterable[Label], query: Scalar, at: Scalar | None = None) -> Label:
    """The class on the query's side of a threshold, by default the middle of the gap.

    Undefined on the threshold itself, and if the classes are not separable.

    >>> classify([1, 2, 5], "aab", 4), classify([1, 2, 5], "aab", 4, at=4.5)
    ('b', 'a')
    """
    values, labels = vector(z), list(y)
    middle = threshold(values, labels)
    side = exact(query) - (middle if at is None else exact(at))
    if side.is_zero:
        raise Undefined("the query is on the threshold")
    (below, _), (above, _) = _classes(values, labels)
    return above if side > 0 else below


def _classes(z: Vector, y: Iterable[Label]) -> list[tuple[Label, Vec]]:
    """Each class with its sorted values, starting with the class of the smallest."""
    values, labels = vector(z), list(y)
    if len(values) != len(labels):
        raise ValueError(f"the lengths differ: {len(values)} and {len(labels)}")
    groups: dict[Label, Vec] = {}
    for value, label in sorted(zip(values, labels, strict=True), key=lambda pair: pair[0]):
        groups.setdefault(label, []).append(value)
    if len(groups) != 2:
        raise ValueError(f"there must be two classes, not {len(groups)}")
    return list(groups.items())
