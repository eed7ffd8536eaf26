"""The conditions that the built-in families put on pinned givens, in their `Givens.check`."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import Annotated, Any

from msgspec import Meta

from mlexam.authoring import Givens, listed, require
from mlexam.authoring.notation import plain

FITS_A_PAGE = 12  # columns of a table
IN_A_FIGURE = 50  # how far from the origin `plots.line` is sure to reach

# A measurement that has to be whole. The description is shown to whoever pins a decimal.
ReadOff = Annotated[
    int, Meta(description="Students read it off a figure, so choose a unit that makes it whole.")
]


class Needs:
    """Each method takes the names of fields, with spaces between them."""

    def __init__(self, given: Givens) -> None:
        self._given = given

    def __call__(self, condition: object, what: str) -> None:
        require(condition, what)

    def length(self, names: str, low: int, high: int | None = None) -> None:
        """From `low` to `high` entries, or exactly `low`, and the same number in each."""
        sizes = {name: len(value) for name, value in self._fields(names)}
        wanted = f"from {low} to {high}" if high else str(low)
        for name, size in sizes.items():
            self(low <= size <= (high or low), f"{name} has {wanted} entries, not {size}")
        found = listed([str(size) for size in sizes.values()])
        self(len({*sizes.values()}) == 1, f"{listed([*sizes])} have the same length, not {found}")

    def columns(self, names: str, size: int) -> None:
        for name, rows in self._fields(names):
            self(all(len(row) == size for row in rows), f"each row of {name} has {size} entries")

    def within(self, names: str, low: int, high: int | None = None) -> None:
        wanted = f"at least {low}" if high is None else f"from {low} to {high}"
        for name, x in self._entries(names):
            self(low <= x and (high is None or x <= high), f"{name} is {wanted}, not {plain(x)}")

    def positive(self, names: str) -> None:
        for name, x in self._entries(names):
            self(x > 0, f"{name} is above 0, not {plain(x)}")

    def probability(self, names: str) -> None:
        for name, x in self._entries(names):
            self(0 < x < 1, f"{name} is a probability above 0 and below 1, not {plain(x)}")

    def distribution(self, names: str, whole: int = 1) -> None:
        """A list, or each of its rows, holds the shares of a whole."""
        self.within(names, 0, whole)
        for name, value in self._fields(names):
            nested = isinstance(value[0], list)
            for row in value if nested else [value]:
                what = f"{'each row of ' * nested}{name} adds up to {whole}, not {plain(sum(row))}"
                self(sum(row) == whole, what)

    def index(self, names: str, count: int) -> None:
        for name, x in self._entries(names):
            self(0 <= x < count, f"{name} is an index from 0 to {count - 1}, not {plain(x)}")

    def among(self, names: str, values: Collection[object]) -> None:
        for name, x in self._entries(names):
            self(x in values, f"{name} is {' or '.join(map(repr, values))}, not {x!r}")

    def classes(self, name: str, values: Collection[int] = (0, 1)) -> None:
        self.among(name, values)
        self(len({x for _, x in self._entries(name)}) > 1, f"{name} has both classes")

    def varied(self, names: str) -> None:
        for name, value in self._fields(names):
            self(len(set(value)) > 1, f"{name} has at least two different values")

    def distinct(self, names: str) -> None:
        for name, value in self._fields(names):
            self(len(set(map(repr, value))) == len(value), f"{name} has no entry twice")

    def increasing(self, names: str) -> None:
        for name, value in self._fields(names):
            self(all(a < b for a, b in pairwise(value)), f"{name} is in increasing order")

    def order(self, names: str, count: int) -> None:
        for name, value in self._fields(names):
            self(sorted(value) == [*range(count)], f"{name} has each of 0 to {count - 1} once")

    def distances(self, name: str, low: int, high: int | None = None) -> None:
        """A table of the distances between `low` to `high` different things."""
        self.length(name, low, high)
        D = attrgetter(name)(self._given)
        self.columns(name, len(D))
        cells = [(i, j) for i in range(len(D)) for j in range(len(D))]
        self(all(D[i][j] == D[j][i] for i, j in cells), f"{name} is symmetric")
        self(
            all(D[i][j] == 0 if i == j else D[i][j] > 0 for i, j in cells),
            f"{name} is 0 on its diagonal, and above 0 elsewhere",
        )

    def _fields(self, names: str) -> list[tuple[str, Any]]:
        return [(name, attrgetter(name)(self._given)) for name in names.split()]

    def _entries(self, names: str) -> Iterator[tuple[str, Any]]:
        for name, value in self._fields(names):
            many = isinstance(value, list | tuple)
            yield from ((f"each entry of {name}" if many else name, x) for x in _flat(value))


def _flat(value: Any) -> list[Any]:
    return (
        [x for item in value for x in _flat(item)] if isinstance(value, list | tuple) else [value]
    )
