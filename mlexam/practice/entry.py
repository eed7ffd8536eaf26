"""A vector or a matrix as a grid of cells. Its draft is what a spreadsheet would paste."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from mlexam.answers import KINDS
from mlexam.answers.gaps import TYPED_GAP
from mlexam.answers.kinds.matrix import UNSTATED
from mlexam.families import registry
from mlexam.practice.records import Task
from mlexam.records.exam import Form, Part

MAX_COLUMNS, MAX_CELLS = 6, 36  # anything larger is quicker to type whole


def asked_form(part: Part) -> Form:
    """Without its shape, if that is being asked. Only paper needs it, for its boxes."""
    return replace(part.form, shape=UNSTATED) if part.form.asks_shape else part.form


def cells(form: Form, typed: str) -> list[list[str]]:
    """The rows of a part's grid, if it has one. An answer typed whole is in the first cell."""
    rows, columns = form.shape
    match KINDS[form.kind].input:
        case "cells" if rows <= MAX_CELLS:
            rows, columns = 1, rows
        case "grid" if 0 < columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS:
            pass
        case _:
            return []
    found = [line.split("\t") for line in typed.split("\n")]
    if [*map(len, found)] == [columns] * rows:
        return [["" if cell == TYPED_GAP else cell for cell in row] for row in found]
    empty = [[""] * columns for _ in range(rows)]
    empty[0][0] = "; ".join(", ".join(row) for row in found)
    return empty


def joined(values: Sequence[str], columns: int) -> str:
    """A grid's cells, row by row, as one answer. The first may hold all of it.

    >>> joined(["1", "", "0,5", "2"], 2), joined(["[1, 2]", ""], 2)
    ('1\\t?\\n0,5\\t2', '[1, 2]')
    """
    if not any(values[1:]):
        return "".join(values[:1])
    filled = [value or TYPED_GAP for value in values]
    rows = (filled[start : start + columns] for start in range(0, len(filled), columns))
    return "\n".join(map("\t".join, rows))


def takes_arithmetic(tasks: Iterable[Task]) -> bool:
    """Whether some of these want a calculator, which any box can stand in for."""
    families = filter(registry.has, (task.problem.family for task in tasks))
    return any(registry.listing(family).calculator for family in families)
