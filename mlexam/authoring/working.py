"""Arithmetic for worked solutions, printed as written and checked against the key."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from sympy import Expr, Matrix

from mlexam import answers
from mlexam.answers.symbolic import to_sympy
from mlexam.answers.tree import Number, substitute, walk
from mlexam.authoring import notation
from mlexam.errors import FamilyError
from mlexam.solvers.exact import Scalar, Undefined, exact


class Terms:
    """A formula in the answer grammar, with a value or other `Terms` for each `{}`."""

    def __init__(self, template: str, *values: "Scalar | Terms") -> None:
        self.template = template
        self._values = values

    @cached_property
    def values(self) -> "list[Expr | Terms]":
        return [v if isinstance(v, Terms) else exact(v) for v in self._values]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Terms) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    @cached_property
    def _content(self) -> tuple[object, ...]:
        return (self.template, *[v._content if isinstance(v, Terms) else v for v in self.values])

    def text(self, write: Callable[[Expr], str]) -> str:
        filled = (v.text(write) if isinstance(v, Terms) else write(v) for v in self.values)
        return self.template.format(*(f"({text})" for text in filled))

    def tree(self, write: Callable[[Expr], str]) -> answers.Node:
        """What `text` parses to. Templates and values recur, so each is parsed on its own."""
        outline = _outline(self.template, len(self.values))
        if outline is None:
            return notation.tree(self.text(write))
        trees = (
            v.tree(write) if isinstance(v, Terms) else notation.tree(write(v)) for v in self.values
        )
        return substitute(outline, dict(zip(_marks(len(self.values)), trees, strict=True)))

    def leaves(self) -> list[Expr]:
        return [x for v in self.values for x in (v.leaves() if isinstance(v, Terms) else [v])]


Column = Iterable[Scalar | Terms] | Scalar | Terms


class Worked(NamedTuple):
    value: Expr
    line: Callable[[], str]


def worked(name: str, template: str, *values: Scalar | Terms, decimals: bool = False) -> Worked:
    """A key for `q.ask` that is also the last line of its working: `name = arithmetic = key`.

    >>> worked("h(4)", "{} + {} * {}", 2, 3, 4).value
    14
    """
    value = _value(Terms(template, *values))
    if not value.is_Rational and not value.is_real:
        raise Undefined("arithmetic that has no value")
    return Worked(value, lambda: calc(name, value, template, *values, decimals=decimals))


def sum_of(template: str, *columns: Column) -> Terms:
    """The template once for each row of the columns, added up. A number stands in every row."""
    return _joined(" + ", template, columns)


def product_of(template: str, *columns: Column) -> Terms:
    """The template once for each row of the columns, multiplied together."""
    return _joined(" * ", template, columns)


def mean_of(template: str, *columns: Column) -> Terms:
    """The same sum, divided by the number of rows."""
    terms = sum_of(template, *columns)
    return Terms("{} / {}", terms, len(terms.values))


def each_of(template: str, *columns: Column) -> list[Terms]:
    """The template once for each row of the columns, as the entries of a vector."""
    lists = [list(c) if isinstance(c, Iterable) and not isinstance(c, str) else c for c in columns]
    size = max((len(c) for c in lists if isinstance(c, list)), default=1)
    rows = zip(*(c if isinstance(c, list) else [c] * size for c in lists), strict=True)
    return [Terms(template, *row) for row in rows]


def cells(
    keys: Iterable[Scalar], template: str, *columns: Column, decimals: bool = False
) -> list[str]:
    """`arithmetic` for each row of the columns, as a column of a table."""
    pairs = zip(keys, each_of(template, *columns), strict=True)
    return [arithmetic(key, "{}", terms, decimals=decimals) for key, terms in pairs]


def calc(
    name: str, key: Scalar, template: str, *values: Scalar | Terms, decimals: bool = False
) -> str:
    r"""A displayed line, `name = arithmetic = key`. Raises unless the arithmetic gives the key.

    >>> print(calc("h(4)", 14, "{} + {} * {}", 2, 3, 4))
    $$h(4) = 2 + 3 \cdot 4 = 14$$
    """
    return f"$${name} {' '.join(_line(exact(key), [Terms(template, *values)], decimals))}$$"


def calc_array(
    name: str, key: list[Expr] | Matrix, entries: Sequence[Terms], decimals: bool = False
) -> str:
    """The same for a column vector or a matrix, with its entries given row by row."""
    array = key if isinstance(key, Matrix) else Matrix(key)
    return f"$${name} {' '.join(_line(array, entries, decimals))}$$"


def arithmetic(key: Scalar, template: str, *values: Scalar | Terms, decimals: bool = False) -> str:
    """Checked `arithmetic = key` for a sentence or a table cell.

    >>> arithmetic(5, "{}^2 + {}^2", 1, -2)
    '$1^2 + (-2)^2 = 5$'
    """
    return f"${_line(exact(key), [Terms(template, *values)], decimals)[1]}$"


def _joined(operator: str, template: str, columns: Iterable[Column]) -> Terms:
    terms = each_of(template, *columns)
    return Terms(operator.join("{}" for _ in terms), *terms)


def _value(terms: Terms) -> Expr:
    outline = _outline(terms.template, len(terms.values))
    if outline is None:
        raise FamilyError(f"each {{}} in {terms.template!r} must stand for a number")
    values = (_value(v) if isinstance(v, Terms) else v for v in terms.values)
    return to_sympy(outline, dict(zip(_marks(len(terms.values)), values, strict=True)))


@cache
def _marks(count: int) -> list[str]:
    """Numbers that no template holds, to stand for its values."""
    return [f"7070707070{index:04}" for index in range(count)]


@lru_cache(maxsize=1024)
def _outline(template: str, count: int) -> answers.Node | None:
    """A template's tree. None if a value is no operand in it, as in the subscript of `w_{}`."""
    text = template.format(*(f"({mark})" for mark in _marks(count)))
    tree = answers.parse(text)
    numbers = {node.digits for node in walk(tree) if isinstance(node, Number)}
    return tree if all(mark in numbers for mark in _marks(count) if mark in text) else None


def _line(key: Expr | Matrix, entries: Sequence[Terms], decimals: bool) -> tuple[str, str]:
    """The opening relation, and what follows it."""
    if isinstance(key, Matrix):
        return _written(key, entries, decimals)
    (terms,) = entries
    return _remembered(key, terms, decimals, notation.has_decimal_data())


@lru_cache(maxsize=8192, typed=True)  # a class's sheets have many lines in common
def _remembered(key: Expr, terms: Terms, decimals: bool, _: bool) -> tuple[str, str]:
    return _written(key, [terms], decimals)


def _written(key: Expr | Matrix, entries: Sequence[Terms], decimals: bool) -> tuple[str, str]:
    for terms, value in zip(entries, key.flat() if isinstance(key, Matrix) else [key], strict=True):
        _verify(terms, value)
    cells = [answers.latex(t.tree(lambda x: _shown(x, decimals))) for t in entries]
    if isinstance(key, Matrix):
        work = notation.bmatrix([cells[i : i + key.cols] for i in range(0, len(cells), key.cols)])
    else:
        (work,) = cells
    relation, result = notation.stated(key, decimals)
    leaves = (x for terms in entries for x in terms.leaves())
    if not all(_lossless(x) or notation.is_like_the_data(x) for x in leaves):
        return r"\approx", rf"{work} \approx {result}"
    if work == notation.tex(key) and result.startswith(work):  # 3/8 needs no "= 3/8" after it
        return "=", result
    return "=", f"{work} {relation} {result}"


def _shown(value: Expr, decimals: bool) -> str:
    """Asking for decimals never turns an exact third into 0.3333."""
    is_decimal = decimals and not notation.has_symbols(value) and notation.ends(value)
    return notation.brief(value, is_decimal)


def _lossless(value: Expr) -> bool:
    return notation.is_short(value) or notation.has_symbols(value) or notation.ends(value)


def _verify(terms: Terms, key: Expr) -> None:
    wanted = notation.full(key)
    if any(map(notation.has_symbols, (key, *terms.leaves()))):
        typed = answers.read("expression", terms.text(notation.full))
        agrees = answers.compare(typed, answers.read_key("expression", wanted)).accepted
    else:
        a, b = map(answers.evaluate, (terms.tree(notation.full), notation.tree(wanted)))
        agrees = a == b or abs(a - b) <= abs(b) / 10**25 + Fraction(1, 10**35)
    if not agrees:
        shown = terms.text(notation.brief)
        raise FamilyError(f"the working {shown} does not equal {notation.brief(key)}")
