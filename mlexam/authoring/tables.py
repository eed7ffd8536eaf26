"""Tables for questions and solutions. A string cell is markup, and any other cell is a value."""

from collections.abc import Iterable, Mapping, Sequence

from mlexam.authoring.kinds import letters
from mlexam.authoring.notation import Value, tex
from mlexam.records.blocks import Table
from mlexam.solvers.exact import Scalar


def table(columns: Mapping[str, Iterable[Value]], decimals: bool = False) -> Table:
    """A table with a heading over each column.

    >>> table({"Point": "AB", "$x$": [1, 2]}).rows
    (('A', '$1$'), ('B', '$2$'))
    """
    cells = (_cells(column, decimals) for column in columns.values())
    return Table(tuple(columns), tuple(zip(*cells, strict=True)))


def wide_table(rows: Mapping[str, Iterable[Value]], decimals: bool = False) -> Table:
    """The same on its side, with a heading before each row, for a few variables of many cases."""
    return Table((), tuple((name, *_cells(row, decimals)) for name, row in rows.items()), stub=True)


def grid(
    header: Sequence[str], rows: Mapping[str, Iterable[Value]], decimals: bool = False
) -> Table:
    """A table with headings both ways. `header` starts with the corner cell."""
    return Table(tuple(header), wide_table(rows, decimals).rows, stub=True)


def point_table(
    points: Sequence[Sequence[Scalar]],
    more: Mapping[str, Iterable[Value]] | None = None,
    *,
    wide: bool = False,
) -> Table:
    """Lettered points with their coordinates, and any more that is known of each."""
    features = ", ".join(f"x_{j}" for j in range(1, len(points[0]) + 1))
    columns = {"Point": letters(points), f"$({features})$": points, **(more or {})}
    return wide_table(columns) if wide else table(columns)


def distance_grid(D: Sequence[Sequence[Scalar]]) -> Table:
    """The distances between lettered points."""
    return grid(["", *letters(D)], dict(zip(letters(D), D, strict=True)))


def _cells(values: Iterable[Value], decimals: bool) -> list[str]:
    return [x if isinstance(x, str) else f"${tex(x, decimals)}$" for x in values]
