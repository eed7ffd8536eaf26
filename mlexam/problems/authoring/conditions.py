"""Tests of a number, or of every entry of a vector or a matrix, for `require` and `possible`."""

from typing import Any

from sympy import Matrix, Rational

from mlexam.problems.authoring.kinds import entries_of


def tidy(value: Any, denominator: int = 10, size: int = 1000) -> bool:
    """Whether it is made of fractions that are pleasant to work with by hand.

    >>> tidy([2, "7/5"]), tidy("1/13")
    (True, False)
    """
    return all(
        isinstance(x, Rational) and x.q <= denominator and abs(x) <= size for x in entries_of(value)
    )


def nonnegative(value: Any) -> bool:
    return all(x >= 0 for x in entries_of(value))


def positive(value: Any) -> bool:
    return all(x > 0 for x in entries_of(value))


def between_0_and_1(value: Any) -> bool:
    return all(0 <= x <= 1 for x in entries_of(value))


def strictly_between_0_and_1(value: Any) -> bool:
    return all(0 < x < 1 for x in entries_of(value))


def symmetric_with_positive_diagonal(value: Matrix) -> bool:
    """What one can see at a glance of a covariance or a Gram matrix."""
    return value == value.T and positive([value[i, i] for i in range(value.rows)])
