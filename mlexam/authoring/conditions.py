"""Conditions on a field of the givens, in its `Annotated` type, and on values, for `possible`.

Where a size is wanted, a field's name stands for that field's length.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, get_type_hints

from msgspec import Meta
from sympy import Matrix, Rational, Symbol

from mlexam import answers
from mlexam.authoring.declaring import Givens
from mlexam.authoring.kinds import entries_of, expression
from mlexam.authoring.notation import plain
from mlexam.authoring.question import Redraw, require

FITS_A_PAGE = 12  # columns of a table

# A measurement that has to be whole. The description is shown to whoever pins a decimal.
ReadOff = Annotated[
    int, Meta(description="Students read it off a figure, so choose a unit that makes it whole.")
]

Size = int | str


@dataclass(frozen=True)
class Rule:
    """`check(name, value, given)` calls `require` for what the field must satisfy."""

    check: Callable[[str, Any, Givens], None]


@dataclass(frozen=True)
class Each:
    """A test of a number, or of every entry of a list or a matrix."""

    test: Callable[[Any], object]
    wanted: str

    def __call__(self, value: Any) -> bool:
        return all(map(self.test, entries_of(value)))

    def check(self, name: str, value: Any, _: Givens) -> None:
        for x in _flat(value):
            if not self.test(x):
                subject = f"each entry of {name}" if isinstance(value, list | tuple) else name
                found = repr(x) if isinstance(x, str) else plain(x)
                require(False, f"{subject} is {self.wanted}, not {found}")


def within(low: int, high: int | None = None) -> Each:
    """From `low` to `high`, or at least `low`."""
    wanted = f"at least {low}" if high is None else f"from {low} to {high}"

    def is_within(x: Any) -> Any:
        top, bottom = (x.p, x.q) if isinstance(x, Rational) else (x, 1)  # SymPy compares slowly
        return low * bottom <= top and (high is None or top <= high * bottom)

    return Each(is_within, wanted)


def among(*values: object) -> Each:
    return Each(values.__contains__, " or ".join(map(repr, values)))


positive = Each(lambda x: x > 0, "above 0")
nonnegative = within(0)
between_0_and_1 = within(0, 1)
strictly_between_0_and_1 = Each(lambda x: 0 < x < 1, "a probability above 0 and below 1")
plottable = within(-50, 50)  # as far from the origin as `plots.line` is sure to reach


def length(low: Size, high: int | None = None) -> Rule:
    """From `low` to `high` entries, or exactly `low`."""

    def check(name: str, value: Any, given: Givens) -> None:
        least, size = _size(low, given), len(value)
        if isinstance(low, str) and not high:
            both = f"{name[: name.rfind('.') + 1]}{low} and {name}"
            require(size == least, f"{both} have the same length, not {least} and {size}")
        wanted = f"from {least} to {high}" if high else least
        require(least <= size <= (high or least), f"{name} has {wanted} entries, not {size}")

    return Rule(check)


def columns(size: Size) -> Rule:
    """Each row has this many entries."""

    def check(name: str, rows: Any, given: Givens) -> None:
        n = _size(size, given)
        require(all(len(row) == n for row in rows), f"each row of {name} has {n} entries")

    return Rule(check)


def index(count: Size) -> Rule:
    """A position among this many things, or a list of positions."""

    def check(name: str, value: Any, given: Givens) -> None:
        n = _size(count, given)
        Each(range(n).__contains__, f"an index from 0 to {n - 1}").check(name, value, given)

    return Rule(check)


def order(count: int) -> Rule:
    """A shuffle of this many positions."""
    return _rule(lambda xs: sorted(xs) == [*range(count)], f"has each of 0 to {count - 1} once")


def shares(whole: int = 1) -> Rule:
    """A list, or each of its rows, adds up to a whole."""

    def check(name: str, value: Any, given: Givens) -> None:
        within(0, whole).check(name, value, given)
        nested = isinstance(value[0], list)
        for row in value if nested else [value]:
            what = f"{'each row of ' * nested}{name} adds up to {whole}, not {plain(sum(row))}"
            require(sum(row) == whole, what)

    return Rule(check)


def formula_in(variable: Symbol) -> Rule:
    """Text that is safe to give to `formula`, which would take hours over 9^9^9."""

    def check(name: str, text: str, _: Givens) -> None:
        try:
            reading = answers.read("expression", text)
        except answers.Unreadable as error:
            raise Redraw(f"{name} is a modest formula. {str(error).rstrip('.')}") from None
        is_modest = expression(variable).value(reading, variable) is not None
        require(is_modest, f"{name} is a modest formula in {variable}")

    return Rule(check)


def _rule(holds: Callable[[Any], object], what: str) -> Rule:
    return Rule(lambda name, value, _: require(holds(value), f"{name} {what}"))


def _check_distances(name: str, D: Any, given: Givens) -> None:
    columns(len(D)).check(name, D, given)
    cells = [(i, j) for i in range(len(D)) for j in range(len(D))]
    require(all(D[i][j] == D[j][i] for i, j in cells), f"{name} is symmetric")
    is_apart = all(D[i][j] == 0 if i == j else D[i][j] > 0 for i, j in cells)
    require(is_apart, f"{name} is 0 on its diagonal, and above 0 elsewhere")


varied = _rule(lambda xs: len(set(xs)) > 1, "has at least two different values")
distinct = _rule(lambda xs: len(set(map(repr, xs))) == len(xs), "has no entry twice")
increasing = _rule(lambda xs: all(a < b for a, b in pairwise(xs)), "is in increasing order")
distance_table = Rule(_check_distances)


def tidy(value: Any, denominator: int = 10, size: int = 1000) -> bool:
    """Whether it is made of fractions that are pleasant to work with by hand.

    >>> tidy([2, "7/5"]), tidy("1/13")
    (True, False)
    """
    return all(
        isinstance(x, Rational) and x.q <= denominator and abs(x) <= size for x in entries_of(value)
    )


def symmetric_with_positive_diagonal(value: Matrix) -> bool:
    """What one can see at a glance of a covariance or a Gram matrix."""
    return value == value.T and positive([value[i, i] for i in range(value.rows)])


def check_givens(given: Givens) -> None:
    """Hold each field to its conditions, and then each `Givens` to its `check`, inner first."""
    _check_fields(given, "")
    _check_wholes(given)


def _check_fields(given: Givens, prefix: str) -> None:
    for name, rules in _rules(type(given)).items():
        value = getattr(given, name)
        for path, inner in _nested(value, prefix + name):
            _check_fields(inner, f"{path}.")
        for rule in rules if value is not None else ():
            rule.check(prefix + name, value, given)


def _check_wholes(given: Givens) -> None:
    for name in given.__struct_fields__:
        for _, inner in _nested(getattr(given, name), name):
            _check_wholes(inner)
    given.check()


def _nested(value: Any, path: str) -> Iterator[tuple[str, Givens]]:
    """The `Givens` that a field is or holds, each with its name for a message."""
    if isinstance(value, Givens):
        yield path, value
    elif isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _nested(item, f"{path}[{key}]")


@cache
def _rules(kind: type) -> dict[str, list[Rule | Each]]:
    return {
        name: [rule for rule in getattr(hint, "__metadata__", ()) if isinstance(rule, Rule | Each)]
        for name, hint in get_type_hints(kind, include_extras=True).items()
    }


def _size(size: Size, given: Givens) -> int:
    return len(getattr(given, size)) if isinstance(size, str) else size


def _flat(value: Any) -> list[Any]:
    is_list = isinstance(value, list | tuple)
    return [x for item in value for x in _flat(item)] if is_list else [value]
