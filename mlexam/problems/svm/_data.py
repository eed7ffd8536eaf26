"""The stories, tables and markers that the SVM families share."""

from collections.abc import Sequence

from mlexam.authoring import Point, exactly
from mlexam.problems.patterns import lettered_by_class, point_table
from mlexam.records.blocks import Table
from mlexam.records.figures import Points
from mlexam.solvers.exact import Scalar

STORIES = (
    "A quarry sorts rocks into ore ($y = +1$) and waste ($y = -1$) by two sensor readings.",
    "A lab sorts cells into healthy ($y = +1$) and damaged ($y = -1$) by two measures of shape.",
    "A bank sorts payments into genuine ($y = +1$) and fraud ($y = -1$) by two measures of risk.",
    "A packer sorts melons into ripe ($y = +1$) and unripe ($y = -1$) by their sound and colour.",
)


def listing(points: Sequence[Point], y: Sequence[int], alpha: Sequence[Scalar] = ()) -> Table:
    signs, multipliers = [f"${sign:+}$" for sign in y], [f"${exactly(a)}$" for a in alpha]
    extra = {r"$\alpha$": multipliers} if alpha else {}
    return point_table(points, {"$y$": signs, **extra}, wide=True)


def markers(points: Sequence[Point], y: Sequence[int]) -> list[Points]:
    return lettered_by_class(points, [int(sign < 0) for sign in y], ["y = +1", "y = −1"])
