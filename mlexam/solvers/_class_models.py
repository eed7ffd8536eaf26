"""What the naive Bayes models with numeric features share: grouping, and checks on their input."""

from collections.abc import Sequence

from mlexam.solvers import naive_bayes
from mlexam.solvers._examples import probabilities
from mlexam.solvers.exact import Rows, Vec, Vector, rows, vector
from mlexam.solvers.linalg import columns
from mlexam.solvers.naive_bayes import Category, Label


def columns_by_class(X: Rows, y: Sequence[Label]) -> list[list[Vec]]:
    """Entry [c][j] holds the values of feature j in the c-th class."""
    table = rows(X)
    return [columns(naive_bayes.members(table, y, c)) for c in naive_bayes.classes(y)]


def named_priors(priors: Vector, classes: Sequence[Category] | None) -> tuple[list[Category], Vec]:
    """The classes, which are 0, 1, ... unless named, and their priors."""
    shares = probabilities(priors, "priors")
    names = list(range(len(shares)) if classes is None else classes)
    if not shares or len(names) != len(shares):
        raise ValueError(f"there are {len(shares)} priors for {len(names)} classes")
    return names, shares


def row_per_class(values: Rows, n_classes: int, name: str) -> list[Vec]:
    table = rows(values)
    if len(table) != n_classes or len({len(row) for row in table}) != 1:
        raise ValueError(f"{name} must have {n_classes} rows of equal length, one for each class")
    return table


def features(query: Vector, parameters: list[Vec]) -> Vec:
    """The query, which must have an entry for each column of the parameters."""
    x = vector(query)
    if len(x) != len(parameters[0]):
        raise ValueError(f"the model has {len(parameters[0])} features but the query has {len(x)}")
    return x


def log_ratios(pairs: list[Vec]) -> Vec:
    """The log of the second class's row over the first's, entry by entry."""
    if len(pairs) != 2:
        raise ValueError(f"a linear rule needs two classes, and the model has {len(pairs)}")
    first, second = map(naive_bayes.logs, pairs)
    return [b - a for a, b in zip(first, second, strict=True)]
