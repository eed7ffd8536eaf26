"""Support vector machines for two classes, solved exactly on at most 30 examples.

The score is w.x + b. The objective is |w|^2 / 2 + C * (sum of slacks), so b is not penalised.
Labels are -1 and +1, or 0 and 1. A kernel is any function of two points.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from sympy import Expr, Rational, exp

from mlexam.solvers import linalg
from mlexam.solvers._examples import Example, Examples, example, examples, signs
from mlexam.solvers._pivoting import Row, complementary, feasible, fraction, semidefinite_rank
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import (
    DIGITS,
    Scalar,
    Undefined,
    Vec,
    Vector,
    divide,
    exact,
    precise,
    total,
    vector,
)

MAX_EXAMPLES = 30

Kernel = Callable[[Vector, Vector], Expr]


class Hyperplane(NamedTuple):
    w: Vec
    b: Expr


class Dual(NamedTuple):
    """A multiplier for every example, which is never negative, and the bias."""

    alpha: Vec
    b: Expr


def margins(w: Vector, b: Scalar, X: Examples, y: Vector) -> Vec:
    """Each example's functional margin, y (w.x + b).

    >>> margins([1, 0], -1, [[3, 5], [2, 0]], [1, -1])
    [2, -1]
    """
    weights, data = example(w), examples(X)
    scores = [linalg.dot(weights, example(x, len(weights))) + exact(b) for x in data]
    return linalg.elementwise(signs(y, len(data)), scores)


def width(w: Vector) -> Expr:
    """The full width of the margin, 2 / |w|. The boundary is half of this from either edge.

    >>> width(["2/5", "4/5"])
    sqrt(5)
    """
    return divide(2, linalg.norm(w))


def hinge(margin: Scalar) -> Expr:
    """The slack of an example with this functional margin: max(0, 1 - margin).

    >>> hinge(2), hinge(0.5), hinge(-1)
    (0, 1/2, 2)
    """
    return max(exact(0), 1 - exact(margin))


def objective(w: Vector, slacks: Vector, C: Scalar) -> Expr:
    """|w|^2 / 2 + C * (sum of slacks).

    >>> objective([1, 2], [0, 0.5, 2], C=2)
    15/2
    """
    return linalg.squared_norm(w) / 2 + _positive(C, "C") * total(slacks)


def subgradient(w: Vector, X: Examples, y: Vector, slacks: Vector, C: Scalar) -> Vec:
    """A subgradient of the objective, with b last. Only examples with positive slack count.

    >>> subgradient([1, 0], [[3, 5], [2, 0]], [1, -1], slacks=[0, 2], C=1)
    [3, 0, 1]
    """
    weights, data = example(w), examples(X)
    pulls = linalg.elementwise(signs(y, len(data)), [int(bool(s > 0)) for s in vector(slacks)])
    pull = linalg.apply(linalg.columns([*example(x, len(weights)), 1] for x in data), pulls)
    return linalg.subtract([*weights, 0], linalg.scale(_positive(C, "C"), pull))


def fit(X: Examples, y: Vector, C: Scalar | None = None) -> Hyperplane:
    """The linear SVM. Without C the margin is hard, and the nearest points have y (w.x + b) = 1.

    Undefined if a hard margin cannot separate the classes, or a soft one leaves b a range.

    >>> fit([[1, 1], [2, 0], [2, 3]], [-1, -1, 1])
    Hyperplane(w=[2/5, 4/5], b=-11/5)
    """
    problem = _Problem(X, y, linalg.dot, C)
    alpha, b = problem.solve()
    weights = linalg.elementwise(map(Rational, alpha), problem.y)
    w = linalg.apply(linalg.columns(problem.X), weights)
    return Hyperplane([problem.result(entry) for entry in w], problem.result(b))


def support_vectors(X: Examples, y: Vector, C: Scalar | None = None) -> list[int]:
    """The indices of the examples on the linear SVM's margin or, with C, on its wrong side.

    This includes a point that touches the margin with a multiplier of 0.

    >>> support_vectors([[1, 1], [2, 0], [2, 3]], [-1, -1, 1])
    [0, 2]
    """
    problem = _Problem(X, y, linalg.dot, C)
    return [i for i, margin in enumerate(problem.margins(*problem.solve())) if margin <= 1]


def polynomial(degree: int, offset: Scalar = 1) -> Kernel:
    """The kernel (x.z + offset)^degree.

    >>> polynomial(2)([1, 2], [3, -1])
    4
    """
    if degree < 1 or degree != int(degree):
        raise ValueError("the degree must be a positive whole number")
    return lambda x, z: (linalg.dot(x, z) + exact(offset)) ** int(degree)


def rbf(gamma: Scalar) -> Kernel:
    """The kernel exp(-gamma |x - z|^2). A bandwidth sigma is gamma = 1 / (2 sigma^2).

    >>> rbf(0.5)([0, 0], [1, 1])
    exp(-1)
    """
    rate = _positive(gamma, "gamma")
    return lambda x, z: exp(-rate * squared_euclidean(x, z))


def fit_kernel(X: Examples, y: Vector, kernel: Kernel, C: Scalar | None = None) -> Dual:
    """The kernel SVM, with a bias. Use `linalg.dot` for the multipliers of a linear one.

    Undefined where `fit` is, and where several sets of multipliers give the same classifier.
    Irrational kernel values are rounded to 50 places, and the results are then decimals.
    That takes some seconds at the largest size.

    >>> fit_kernel([[-1, -1], [-1, 1], [1, -1], [1, 1]], [-1, 1, 1, -1], polynomial(2))
    Dual(alpha=[1/8, 1/8, 1/8, 1/8], b=0)
    """
    problem = _Problem(X, y, kernel, C)
    alpha, b = problem.solve()
    if problem.has_rival(alpha, b):
        raise Undefined("several sets of multipliers give the same classifier")
    return Dual([problem.result(a) for a in alpha], problem.result(b))


def decision(alpha: Vector, b: Scalar, X: Examples, y: Vector, kernel: Kernel, x: Example) -> Expr:
    """The score of x: the sum of y_i alpha_i K(x_i, x), plus b.

    >>> decision([2, 1], 1, [[1, 0], [0, 1]], [1, -1], polynomial(2), [2, 1])
    15
    """
    data, multipliers = examples(X), vector(alpha)
    if len(multipliers) != len(data):
        raise ValueError(f"there are {len(data)} examples but {len(multipliers)} multipliers")
    query, weights = example(x, len(data[0])), linalg.elementwise(multipliers, signs(y, len(data)))
    return linalg.dot(weights, [kernel(row, query) for row in data]) + exact(b)


class _Problem:
    """The dual problem in fractions, where Q holds y_i y_j K(x_i, x_j)."""

    def __init__(self, X: Examples, y: Vector, kernel: Kernel, C: Scalar | None) -> None:
        self.X = examples(X)
        self.y = signs(y, len(self.X))
        self.C = None if C is None else fraction(_positive(C, "C"))
        if len(self.X) > MAX_EXAMPLES:
            raise ValueError(f"the exact solver takes at most {MAX_EXAMPLES} examples")
        if len(set(self.y)) == 1:
            raise Undefined("there is only one class")
        gram = [[exact(kernel(u, v)) for v in self.X] for u in self.X]
        self.rounded = not all(k.is_Rational or k.expand().is_Rational for r in gram for k in r)
        if self.rounded:  # rounding the points, not their products, keeps Q semidefinite
            self.X = [[Rational(fraction(entry)) for entry in x] for x in self.X]
            gram = [[exact(kernel(u, v)) for v in self.X] for u in self.X]
        self.Q = [
            [s * t * _entry(k.expand()) for t, k in zip(self.y, row, strict=True)]
            for s, row in zip(self.y, gram, strict=True)
        ]
        symmetric = [list(column) for column in zip(*self.Q, strict=True)] == self.Q
        if not symmetric or semidefinite_rank(self.Q) is None:
            raise ValueError("the kernel matrix is not positive semidefinite, to 50 places")

    def solve(self) -> tuple[list[Fraction], Fraction]:
        """Meet the KKT conditions. The unknowns are alpha, b as a difference, and any slacks."""
        n, y = len(self.y), self.y
        caps = [] if self.C is None else [self.C] * n
        soft = range(len(caps))
        M: list[Row] = [[*self.Q[i], y[i], -y[i], *(int(i == j) for j in soft)] for i in range(n)]
        M += [[*(side * s for s in y), 0, 0, *(0 for _ in soft)] for side in (-1, 1)]
        M += [[-int(i == j) for j in range(2 * n + 2)] for i in soft]
        z = complementary(M, [*[-1] * n, 0, 0, *caps])
        if z is None:
            raise Undefined("the classes are not separable, so there is no hard margin")
        alpha, b = z[:n], z[n] - z[n + 1]
        touching = [i for i, margin in enumerate(self.margins(alpha, b)) if margin == 1]
        # b is fixed only if points on the margin stop it from moving both up and down.
        stops = {y[i] for i in touching if alpha[i] > 0}
        stops |= {-y[i] for i in touching if alpha[i] != self.C}
        if len(stops) < 2:
            raise Undefined("a whole range of biases is optimal at this C")
        return alpha, b

    def margins(self, alpha: list[Fraction], b: Fraction) -> list[Fraction]:
        return [
            sum((q * a for q, a in zip(row, alpha, strict=True)), s * b)
            for row, s in zip(self.Q, self.y, strict=True)
        ]

    def has_rival(self, alpha: list[Fraction], b: Fraction) -> bool:
        """Whether alpha can move and change nothing. From a vertex, an entry must leave a bound."""
        touching = [i for i, margin in enumerate(self.margins(alpha, b)) if margin == 1]
        moves = [(i, 1) for i in touching if alpha[i] != self.C]
        moves += [(i, -1) for i in touching if alpha[i] > 0]
        leaves = [int(alpha[i] in (0, self.C)) for i, _ in moves]
        unchanged = [[way * self.Q[j][i] for i, way in moves] for j in touching]
        unchanged.append([Fraction(way * self.y[i]) for i, way in moves])
        return any(leaves) and feasible([*unchanged, leaves], [*[0] * len(unchanged), 1])

    def result(self, value: Scalar) -> Expr:
        number = Rational(value) if isinstance(value, Fraction) else exact(value)
        return number.evalf() if self.rounded else number


def _entry(k: Expr) -> Fraction:
    """Rounded to places and not figures, or exp(-5000) would bring thousands of digits."""
    return fraction(k) if k.is_Rational else Fraction(int(precise(k) * 10**DIGITS), 10**DIGITS)


def _positive(value: Scalar, name: str) -> Expr:
    if exact(value) <= 0:
        raise ValueError(f"{name} must be positive")
    return exact(value)
