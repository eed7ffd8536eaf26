"""Joint tables, Bayes' rule over a finite list of hypotheses, and the Gaussian density."""

from functools import lru_cache

from sympy import Expr, Matrix, exp, pi, sqrt

from mlexam.solvers.exact import (
    Rows,
    Scalar,
    Undefined,
    Vec,
    Vector,
    divide,
    exact,
    rows,
    total,
    vector,
)
from mlexam.solvers.linalg import columns, elementwise, scale


def normalise(scores: Vector) -> Vec:
    """Scale scores so that they sum to one.

    >>> normalise([1, 3])
    [1/4, 3/4]
    """
    values = vector(scores)
    return scale(divide(1, total(values)), values)


def joint_table(counts: Rows) -> Matrix:
    """P(row, column) from a table of counts: each count over the grand total.

    >>> joint_table([[1, 2], [3, 4]]).tolist()
    [[1/10, 1/5], [3/10, 2/5]]
    """
    table = rows(counts)
    if any(count < 0 for row in table for count in row):
        raise ValueError("a count is negative")
    share = divide(1, total(map(total, columns(table))))
    return Matrix([scale(share, row) for row in table])


def marginals(table: Rows) -> tuple[Vec, Vec]:
    """P(row) and P(column) from a joint table: its row sums, then its column sums.

    >>> marginals([[0.1, 0.2], [0.3, 0.4]])
    ([3/10, 7/10], [2/5, 3/5])
    """
    cells = rows(table)
    return [total(row) for row in cells], [total(column) for column in columns(cells)]


def conditionals(table: Rows) -> Matrix:
    """P(column | row) from a joint table or from counts. Undefined if a row is impossible.

    Each row of the result sums to one. For P(row | column), pass the transposed table.

    >>> conditionals([[0.1, 0.2], [0.3, 0.4]]).tolist()
    [[1/3, 2/3], [3/7, 4/7]]
    """
    return Matrix([normalise(row) for row in joint_table(table).tolist()])


def joint(priors: Vector, likelihoods: Vector) -> Vec:
    """P(h) P(data | h) for each hypothesis h.

    >>> joint(["1/5", "4/5"], ["1/2", "1/4"])
    [1/10, 1/5]
    """
    return elementwise(priors, likelihoods)


def evidence(priors: Vector, likelihoods: Vector) -> Expr:
    """P(data), for hypotheses of which exactly one holds.

    >>> evidence(["1/5", "4/5"], ["1/2", "1/4"])
    3/10
    """
    return total(joint(priors, likelihoods))


def bayes(prior: Scalar, likelihood: Scalar, evidence: Scalar) -> Expr:
    """P(h | data) for one hypothesis, from P(h), P(data | h) and P(data).

    >>> bayes(prior="1/40", likelihood="1/2", evidence="1/10")
    1/8
    """
    both = exact(prior) * exact(likelihood)
    if not (0 <= exact(prior) <= 1 and 0 <= both <= exact(evidence)):
        raise ValueError("the prior must lie in [0, 1], and prior * likelihood in [0, evidence]")
    return divide(both, evidence)


def posterior(priors: Vector, likelihoods: Vector) -> Vec:
    """P(h | data) for each hypothesis h. Undefined if the data are impossible under all.

    >>> posterior(["1/5", "4/5"], ["1/2", "1/4"])
    [1/3, 2/3]
    """
    return normalise(joint(priors, likelihoods))


def gaussian(x: Scalar, mean: Scalar, variance: Scalar) -> Expr:
    """The normal density. Its third argument is the variance, not the standard deviation.

    >>> round(float(gaussian(1, mean=0, variance=4)), 4)
    0.176
    """
    return _gaussian(exact(x) - exact(mean), exact(variance))


@lru_cache(maxsize=256, typed=True)  # a class's sheets share a few
def _gaussian(offset: Expr, variance: Expr) -> Expr:
    if variance <= 0:
        raise Undefined("a variance that is not positive")
    return exp(-(offset**2) / (2 * variance)) / sqrt(2 * pi * variance)
