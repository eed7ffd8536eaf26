"""The best possible classifier when the distribution of a discrete x and the class y is known.

Tables have a row per class and a column per value of x. A rule holds a row's index for each column.
"""

from collections.abc import Sequence

from sympy import Expr

from mlexam.solvers import linalg
from mlexam.solvers.exact import Rows, Vec, Vector, argmax, rows, total, vector


def joint(priors: Vector, conditionals: Rows) -> list[Vec]:
    """The table of P(x, y), from P(y) and the table of P(x | y).

    >>> joint([0.75, 0.25], [[0.8, 0.2], [0.2, 0.8]])
    [[3/5, 3/20], [1/20, 1/5]]
    """
    shares, table = vector(priors), _table(conditionals)
    if len(shares) != len(table):
        raise ValueError(f"there are {len(shares)} priors for {len(table)} classes")
    return _table([linalg.scale(prior, row) for prior, row in zip(shares, table, strict=True)])


def best_rule(joint: Rows) -> list[int]:
    """The most probable class at each value of x. Undefined at a tie.

    >>> best_rule([[0.6, 0.15], [0.05, 0.2]])
    [0, 1]
    """
    return [argmax(column) for column in linalg.columns(_table(joint))]


def error(joint: Rows, rule: Sequence[int]) -> Expr:
    """The probability that a rule is wrong: the sum of the cells that it does not pick.

    >>> error([[0.6, 0.15], [0.05, 0.2]], rule=[0, 0])
    1/4
    """
    table = _table(joint)
    if len(rule) != len(table[0]) or any(c not in range(len(table)) for c in rule):
        raise ValueError(f"the rule must pick a row for each of the {len(table[0])} columns")
    return total(p for c, row in enumerate(table) for j, p in enumerate(row) if rule[j] != c)


def bayes_error(joint: Rows) -> Expr:
    """The least error of any rule. A tie does not change it.

    >>> bayes_error([[0.6, 0.15], [0.05, 0.2]])
    1/5
    """
    return total(total(column) - max(column) for column in linalg.columns(_table(joint)))


def _table(probabilities: Rows) -> list[Vec]:
    table = rows(probabilities)
    if len({len(row) for row in table}) != 1:
        raise ValueError("the table must have rows of equal length, one for each class")
    if not all(0 <= p <= 1 for row in table for p in row):
        raise ValueError("probabilities must lie between 0 and 1")
    return table
