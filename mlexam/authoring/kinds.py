"""Answer kinds: each maps a family's Python values to text in the answer grammar, and back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, Generic, TypeVar

from sympy import Expr, Matrix, Rational, Symbol

from mlexam import answers
from mlexam.answers import Reading
from mlexam.answers.symbolic import to_sympy
from mlexam.authoring import notation
from mlexam.errors import FamilyError
from mlexam.records.exam import Form, KindName
from mlexam.records.figures import Figure
from mlexam.solvers import linalg
from mlexam.solvers.exact import exact
from mlexam.solvers.exact import vector as exact_vector

T = TypeVar("T")
Offered = TypeVar("Offered", str, Figure)

# A value this many times the size of its key is not followed: exact powers of it could take hours.
FARTHEST = 1000
# An expression is followed only if it can be evaluated here within the grammar's limits.
PROBES = (Fraction(37, 7), Fraction(-37, 7), Fraction(3, 7))


class Kind(ABC, Generic[T]):
    redraws = False  # whether a slip that lands on the key is worth drawing again for

    @abstractmethod
    def form(self, key: T) -> Form: ...

    @abstractmethod
    def text(self, value: T) -> str:
        """The value in the answer grammar, with nothing lost."""

    @abstractmethod
    def shown(self, key: T) -> str:
        """The key as markup."""

    @abstractmethod
    def value(self, reading: Reading, key: T) -> T | None:
        """A student's answer as a value like the key, or None if later parts could not use it."""

    def expected(self, key: T) -> str:
        """The key as a person would type it."""
        return self.text(key)

    def briefly(self, value: T) -> str:
        """A slip's value as markup."""
        return self.shown(value)

    def rounded(self, value: T, figures: int) -> str:
        """The value as a student who keeps this many figures would type it."""
        return self.text(value)

    def in_decimals(self) -> "Kind[T]":
        """The same kind, for a problem whose own numbers are decimals."""
        return self


@dataclass(frozen=True)
class Numeric(Kind[Any]):
    """A number (`Expr` or `int`), a vector (a list of either) or a `Matrix`."""

    name: KindName
    entries: tuple[str, ...] = ()
    decimals: bool = False
    redraws = True

    def in_decimals(self) -> Kind[Any]:
        return replace(self, decimals=self.name != "direction")

    def form(self, key: Any) -> Form:
        shape = key.shape if isinstance(key, Matrix) else (len(entries_of(key)), 1)
        return Form(self.name, shape, entries=self.entries)

    def text(self, value: Any) -> str:
        return self.written(value, notation.full)

    def expected(self, key: Any) -> str:
        return self.written(key, lambda x: notation.brief(x, self.decimals and notation.ends(x)))

    def rounded(self, value: Any, figures: int) -> str:
        return self.written(value, lambda x: notation.to_figures(x, figures))

    def briefly(self, value: Any) -> str:
        return f"${notation.tex(value, self.decimals)}$"

    def written(self, value: Any, write: Callable[[Expr], str]) -> str:
        if self.name in ("number", "integer"):
            return write(exact(value))
        if self.name == "matrix":
            rows = (", ".join(map(write, row)) for row in value.tolist())
            return f"[[{'], ['.join(rows)}]]"
        return f"[{', '.join(map(write, entries_of(value)))}]"

    def shown(self, key: Any) -> str:
        value = entries_of(key) if isinstance(key, list | tuple) else key
        value = exact(value) if isinstance(value, int) else value
        if isinstance(value, Rational) and value.q == 1 and abs(value.p) >= 100_000:
            return f"${value.p:,}$".replace(",", r"\,")
        relation, result = notation.stated(value, self.decimals)
        if self.name == "direction":
            return f"${notation.tex(value)}$, or any nonzero multiple"
        return f"${result}$" if relation == "=" else f"${relation} {result}$"

    def value(self, reading: Reading, key: Any) -> Any:
        if reading.shape != self.form(key).shape:
            return None
        numbers: list[Expr] = [Rational(*x.as_integer_ratio()) for x in reading.numbers]
        if self.name == "direction":
            return linalg.unit(numbers) if any(reading.numbers) else None
        largest = max(map(abs, reading.numbers))
        if largest > FARTHEST and largest > FARTHEST * max(abs(float(x)) for x in entries_of(key)):
            return None
        if isinstance(key, Matrix):
            return Matrix(*key.shape, numbers)
        many = isinstance(key, list | tuple)
        if not all(isinstance(x, int) for x in (key if many else [key])):
            return numbers if many else numbers[0]
        if not all(x.is_Integer for x in numbers):
            return None
        return list(map(int, numbers)) if many else int(numbers[0])


@dataclass(frozen=True)
class Expression(Kind[Expr]):
    variables: tuple[Symbol, ...]
    redraws = True

    def form(self, key: Expr) -> Form:
        return Form("expression", variables=tuple(v.name for v in self.variables))

    def text(self, value: Expr) -> str:
        return notation.full(value)

    def shown(self, key: Expr) -> str:
        return f"${notation.tex(key)}$"

    def value(self, reading: Reading, key: Expr) -> Expr | None:
        assert reading.tree is not None
        for probe in PROBES:
            try:
                answers.evaluate(reading.tree, {v.name: probe for v in self.variables})
            except answers.OutOfRange:
                return None
            except answers.Unreadable:
                continue  # ln x has no value at a negative probe, and is a fair answer all the same
        value = to_sympy(reading.tree)
        trivial = key.free_symbols and not value.free_symbols
        return None if trivial or not value.free_symbols <= set(self.variables) else value


@dataclass(frozen=True)
class Words(Kind[Any]):
    """One of some options, a set of them or a list of them. `choices` are answered by letter."""

    name: KindName
    values: tuple[Any, ...]
    options: tuple[str, ...]
    choices: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()

    def form(self, key: Any) -> Form:
        shape = (len(self.entries) or 1, 1)
        pictures = tuple(value for value in self.values if isinstance(value, Figure))
        return Form(self.name, shape, self.options, self.choices, self.entries, (), pictures)

    def text(self, value: Any) -> str:
        typed = ", ".join(self.options[i] for i in self._indices(value))
        return f"{{{typed}}}" if self.name == "set" else typed

    def briefly(self, value: Any) -> str:
        return _with_minus(self.text(value))

    def shown(self, key: Any) -> str:
        picked = self._indices(key)
        if self.name == "choice" and not isinstance(key, Figure):
            return f"{self.options[picked[0]]}: {self.choices[picked[0]]}"
        if self.name == "labels" and not self.choices:
            pairs = zip(self.entries, picked, strict=True)
            return ", ".join(f"{entry}: {_with_minus(self.options[i])}" for entry, i in pairs)
        return _with_minus(", ".join(self.options[i] for i in picked)) or "none"

    def value(self, reading: Reading, key: Any) -> Any:
        picked = [self.values[self.options.index(name)] for name in reading.names]
        if self.name in ("set", "multi"):
            return set(picked)
        if self.name == "labels":
            return picked if len(picked) == len(self.entries) else None
        return picked[0]

    def _indices(self, value: Any) -> list[int]:
        picked = value if self.name in ("set", "multi", "labels") else [value]
        if not all(x in self.values for x in picked):
            raise FamilyError(f"{value!r} is not among the options {self.values!r}")
        indices = [self.values.index(x) for x in picked]
        return indices if self.name == "labels" else sorted(indices)


def _with_minus(text: str) -> str:
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)


def entries_of(value: Any) -> list[Expr]:
    """The numbers in a scalar, a vector or a matrix."""
    return exact_vector(value) if isinstance(value, (list, tuple, Matrix)) else [exact(value)]


def infer(key: object) -> Kind[Any]:
    """The kind of a key that names none."""
    if isinstance(key, bool):
        return Words("bool", (True, False), ("true", "false"))
    if isinstance(key, int):
        return Numeric("integer")
    if isinstance(key, Expr):
        return Numeric("number")
    if isinstance(key, Matrix):
        return Numeric("vector" if key.cols == 1 else "matrix")
    if isinstance(key, list):
        return Numeric("vector")
    if isinstance(key, float):
        raise FamilyError(
            f"the key {key!r} is a float. Keep it exact, as solvers.exact.divide does"
        )
    if str(key) in ("True", "False"):
        raise FamilyError("the key is SymPy's or NumPy's truth value. Put bool(...) round it")
    raise FamilyError(f"the key {key!r} needs a kind, such as kind=label(...)")


DIRECTION: Kind[list[Expr]] = Numeric("direction")
"""Any nonzero multiple is right. Later parts get unit length, first nonzero entry positive."""


def vector(entries: Sequence[str]) -> Kind[Any]:
    """A vector whose entries have names on the sheet."""
    return Numeric("vector", tuple(entries))


def direction(entries: Sequence[str]) -> Kind[list[Expr]]:
    """`DIRECTION` with names. A line's weights and bias may then be typed as its equation."""
    return Numeric("direction", tuple(entries))


def expression(*variables: Symbol) -> Kind[Expr]:
    """A formula in these variables."""
    return Expression(variables)


def label(values: Sequence[T], names: Sequence[str] = ()) -> Kind[T]:
    """One of the values, typed as its name (by default, as it prints)."""
    return Words("label", tuple(values), tuple(names or map(str, values)))


def labels(entries: Sequence[str], values: Sequence[T], names: Sequence[str] = ()) -> Kind[list[T]]:
    """A label for each entry, such as a cluster for each point."""
    return Words("labels", tuple(values), tuple(names or map(str, values)), (), tuple(entries))


def subset(names: Sequence[str]) -> Kind[set[int]]:
    """Some of the named things, held as their indices."""
    return Words("set", tuple(range(len(names))), tuple(names))


def choice(choices: Sequence[Offered]) -> Kind[Offered]:
    """One of the lettered choices, which are all texts or all figures, held as itself."""
    return _lettered("choice", choices)


def select(choices: Sequence[Offered]) -> Kind[set[Offered]]:
    """Select all that apply. At least one choice must be right and one wrong."""
    return _lettered("multi", choices)


def matching(entries: Sequence[str], choices: Sequence[str]) -> Kind[list[str]]:
    """One of the lettered choices for each entry."""
    return _lettered("labels", choices, entries)


def letters(things: Collection[object]) -> list[str]:
    """A, B, C and so on: a name for each thing."""
    return list(ascii_uppercase[: len(things)])


def _lettered(name: KindName, choices: Sequence[Offered], entries: Sequence[str] = ()) -> Words:
    if len({isinstance(one, Figure) for one in choices}) > 1:
        raise FamilyError("the choices must be all texts or all figures")
    texts = (one.alt.replace("$", r"\$") if isinstance(one, Figure) else one for one in choices)
    return Words(name, tuple(choices), tuple(letters(choices)), tuple(texts), tuple(entries))
