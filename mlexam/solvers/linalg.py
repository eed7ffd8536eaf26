"""Vector and matrix arithmetic."""

import operator
from itertools import pairwise
from math import lcm

from sympy import Expr, Matrix, Rational, eye, sqrt

from mlexam.solvers._quick import are_rational, squared, sum_of_ratios
from mlexam.solvers.exact import (
    Rows,
    Scalar,
    Undefined,
    Vec,
    Vector,
    divide,
    exact,
    matrix,
    rows,
    total,
    vector,
)


def add(u: Vector, v: Vector) -> Vec:
    """u + v.

    >>> add([1, 2], [3, 5])
    [4, 7]
    """
    return [*map(operator.add, *_pair(u, v))]


def subtract(u: Vector, v: Vector) -> Vec:
    """u - v.

    >>> subtract([1, 2], [3, 5])
    [-2, -3]
    """
    return [*map(operator.sub, *_pair(u, v))]


def scale(c: Scalar, v: Vector) -> Vec:
    """The multiple cv.

    >>> scale("1/2", [2, 3])
    [1, 3/2]
    """
    factor = exact(c)
    return [factor * a for a in vector(v)]


def elementwise(u: Vector, v: Vector) -> Vec:
    """The products of matching entries.

    >>> elementwise([1, 2], [3, 5])
    [3, 10]
    """
    return [*map(operator.mul, *_pair(u, v))]


def dot(u: Vector, v: Vector) -> Expr:
    """The dot product.

    >>> dot([1, 2], [3, 5])
    13
    """
    a, b = _pair(u, v)
    if are_rational(a) and are_rational(b):
        return sum_of_ratios([(x.p * y.p, x.q * y.q) for x, y in zip(a, b, strict=True)])
    return total(map(operator.mul, a, b))


def squared_norm(v: Vector) -> Expr:
    """The sum of the squared entries.

    >>> squared_norm([3, 4])
    25
    """
    entries = vector(v)
    if are_rational(entries):
        return sum_of_ratios([(a.p**2, a.q**2) for a in entries])
    return total(map(squared, entries))


def norm(v: Vector) -> Expr:
    """The Euclidean length.

    >>> norm([1, 2])
    sqrt(5)
    """
    return sqrt(squared_norm(v))


def unit(v: Vector) -> Vec:
    """The same direction at unit length, with its first nonzero entry positive.

    >>> unit([0, -3, 4])
    [0, 3/5, -4/5]
    """
    entries = vector(v)
    return scale(divide(1 if _first_nonzero(entries) > 0 else -1, norm(entries)), entries)


def simplest(v: Vector) -> Vec:
    """The same direction in the smallest whole numbers, or at unit length if it has none.

    >>> simplest([-1.2, 2.4])
    [1, -2]
    """
    entries = vector(v)
    ratios = scale(divide(1, _first_nonzero(entries)), entries)
    denominators = [a.q for a in ratios if isinstance(a, Rational)]
    return scale(lcm(*denominators), ratios) if len(denominators) == len(ratios) else unit(ratios)


def columns(A: Rows) -> list[Vec]:
    """The columns, each as a list.

    >>> columns([[1, 2], [3, 4]])
    [[1, 3], [2, 4]]
    """
    return [list(column) for column in zip(*_rectangle(A), strict=True)]


def apply(A: Rows, v: Vector) -> Vec:
    """The matrix-vector product Av.

    >>> apply([[1, 2], [3, 4]], [1, 1])
    [3, 7]
    """
    entries = vector(v)
    return [dot(row, entries) for row in rows(A)]


def multiply(A: Rows, B: Rows) -> Matrix:
    """The matrix product AB.

    >>> multiply([[1, 2]], [[3, 0], [4, 1]])
    Matrix([[11, 2]])
    """
    left, right = _rectangle(A), columns(B)
    if left and right:
        product_shape((len(left), len(left[0])), (len(right[0]), len(right)))
    return Matrix([[dot(row, column) for column in right] for row in left])


def product_shape(first: tuple[int, int], *others: tuple[int, int]) -> tuple[int, int]:
    """The (rows, columns) of a product of matrices of these shapes. Undefined if they do not fit.

    >>> product_shape((2, 3), (3, 5))
    (2, 5)
    """
    shapes = [first, *others]
    for (m, n), (p, q) in pairwise(shapes):
        if n != p:
            raise Undefined(f"a {m}x{n} matrix cannot multiply a {p}x{q} one")
    return first[0], shapes[-1][1]


def identity(n: int) -> Matrix:
    """The n by n matrix I, for which AI = IA = A.

    >>> identity(2).tolist()
    [[1, 0], [0, 1]]
    """
    return eye(n)


def determinant(A: Rows) -> Expr:
    """The determinant of a square matrix.

    >>> determinant([[2, 1], [1, 3]])
    5
    """
    return matrix(_square(A)).det()


def solve(A: Rows, b: Vector) -> Vec:
    """The x with Ax = b for a square A, by exact elimination. Undefined if A is singular.

    >>> solve([[2, 1], [1, 3]], [3, 5])
    [4/5, 7/5]
    """
    square, values = _square(A), vector(b)
    if len(square) != len(values):
        raise ValueError(f"the matrix has {len(square)} rows, but b has length {len(values)}")
    system = [[*row, value] for row, value in zip(square, values, strict=True)]
    for i in range(len(system)):
        pivot = next((j for j in range(i, len(system)) if not system[j][i].is_zero), None)
        if pivot is None:
            raise Undefined("the matrix is singular")
        system[i], system[pivot] = system[pivot], system[i]
        lead = scale(1 / system[i][i], system[i])
        system = [subtract(row, scale(row[i], lead)) for row in system]
        system[i] = lead
    return [row[-1] for row in system]


def _first_nonzero(entries: Vec) -> Expr:
    return next((a for a in entries if a != 0), exact(0))


def _pair(u: Vector, v: Vector) -> tuple[Vec, Vec]:
    a, b = vector(u), vector(v)
    if len(a) != len(b):
        raise ValueError(f"the lengths differ: {len(a)} and {len(b)}")
    return a, b


def _rectangle(A: Rows) -> list[Vec]:
    table = rows(A)
    if any(len(row) != len(table[0]) for row in table):
        raise ValueError("the rows differ in length")
    return table


def _square(A: Rows) -> list[Vec]:
    table = rows(A)
    if any(len(row) != len(table) for row in table):
        raise ValueError("the matrix is not square")
    return table
