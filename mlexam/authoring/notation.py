"""How values are written: in full for the key file, and briefly for people."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from typing import TypeAlias

from mpmath.libmp import dps_to_prec, mpf_pos, to_float, to_str
from sympy import Expr, Float, Matrix, Rational

from mlexam import answers
from mlexam.answers.symbolic import to_sympy
from mlexam.solvers.exact import Scalar, Undefined, exact, vector

Value: TypeAlias = Scalar | Sequence[Scalar] | Matrix

STORED_DIGITS = 40  # the grammar takes a decimal this long to stand for a real number
LONGEST_FRACTION = 10**STORED_DIGITS
LARGEST_SHOWN_DENOMINATOR = 1000
PLACES = 6  # that a given may have

_WORKING_DIGITS = STORED_DIGITS + 5
_STORED = Context(prec=STORED_DIGITS)
_OUT_OF_RANGE = "a value that is not a real number of ordinary size"
_DECIMAL_DATA = ContextVar("decimal data", default=False)


@contextmanager
def decimal_data(typed_so: bool) -> Iterator[None]:
    """While a problem is posed from data typed as decimals, its numbers are written as they were.

    >>> with decimal_data(True):
    ...     brief(exact("1234.5678")), brief(exact("1/3"))
    ('1234.5678', '1/3')
    """
    token = _DECIMAL_DATA.set(typed_so)
    try:
        yield
    finally:
        _DECIMAL_DATA.reset(token)


def has_decimal_data() -> bool:
    return _DECIMAL_DATA.get()


def is_like_the_data(value: Expr) -> bool:
    """Whether the data are decimals, and this is one that could be among them."""
    return _DECIMAL_DATA.get() and _has_few_places(value)


@lru_cache(maxsize=256)
def formula(text: str) -> Expr:
    """An expression from text in the answer grammar.

    >>> formula("3x^2 + 1")
    3*x**2 + 1
    """
    return to_sympy(answers.parse(text))


@lru_cache(maxsize=4096)
def typeset(text: str) -> str:
    """The LaTeX of a formula, in the order that it is written."""
    return answers.latex(tree(text))


@lru_cache(maxsize=4096)
def tree(text: str) -> answers.Node:
    return answers.parse(text)


def full(value: Expr) -> str:
    """A value in the answer grammar, with nothing lost.

    >>> full(formula("sqrt(20)/4")), full(formula("2x^3"))
    ('sqrt(5)/2', '2*x^3')
    """
    if isinstance(value, Rational) and max(abs(value.p), value.q) < LONGEST_FRACTION:
        return str(value.p) if value.q == 1 else f"{value.p}/{value.q}"
    if not value.is_Number and (closed := _closed_form(value)):
        return closed
    digits = _digits(value)
    return f"{digits:.{STORED_DIGITS - 1}e}" if digits else "0"


@lru_cache(maxsize=4096, typed=True)
def _closed_form(value: Expr) -> str:
    is_written_out = value.free_symbols or _is_surd(value)
    return str(value).replace("**", "^").replace("E", "e") if is_written_out else ""


def brief(value: Expr, decimals: bool = False) -> str:
    """A value as a teacher writes it: exact while that is short, or else as a decimal.

    >>> brief(exact("3/8")), brief(exact("3/8"), decimals=True), brief(formula("e^-2"))
    ('3/8', '0.375', '0.1353')
    """
    if value.is_Integer:
        return full(value)
    if is_like_the_data(value):
        return to_figures(value, STORED_DIGITS)
    if has_symbols(value) or (not decimals and is_short(value)):
        return full(value)
    return decimal(value)


def decimal(value: Expr) -> str:
    """A decimal in full if it ends within six figures, or else to four.

    >>> decimal(exact("1/64")), decimal(exact("2/3")), decimal(exact("1/30000"))
    ('0.015625', '0.6667', '3.333e-5')
    """
    return to_figures(value, 6 if ends(value) else 4)


def to_figures(value: Expr, figures: int) -> str:
    """A decimal of some significant figures. No digit before the point is rounded away.

    >>> to_figures(exact("1/8"), 2), to_figures(exact("1234.5"), 2), to_figures(exact(1234), 2)
    ('0.13', '1235', '1234')
    """
    if value.is_Integer:
        return full(value)
    digits = _digits(value)
    shown = _round(digits, max(figures, min(digits.adjusted() + 1, 15)))
    if shown == digits:
        shown = shown.normalize()
    return f"{shown:e}" if shown and not -5 < shown.adjusted() < 15 else f"{shown:f}"


def has_symbols(value: Expr) -> bool:
    return not value.is_Number and bool(value.free_symbols)


def ends(value: Expr) -> bool:
    """Whether `decimal` loses nothing."""
    return value.is_Integer or _round(digits := _digits(value), 6) == digits


def is_short(value: Expr) -> bool:
    """Whether a number is a small fraction, or a small fraction times a square root."""
    if isinstance(value, Rational):
        return value.q <= LARGEST_SHOWN_DENOMINATOR
    return not value.is_Number and _is_surd(value)


def tex(value: Value, decimals: bool = False) -> str:
    r"""LaTeX, without dollars, for a number, an expression, a tuple or a matrix.

    >>> print(tex(Rational(1, 2)), tex([1, -0.5], decimals=True))
    \frac{1}{2} (1, -0.5)
    """
    if isinstance(value, int):
        return str(value)
    if isinstance(value, Expr):
        return typeset(brief(value, decimals))
    if isinstance(value, Matrix):
        return bmatrix([[tex(x, decimals) for x in row] for row in value.tolist()])
    if isinstance(value, Sequence) and not isinstance(value, str):
        return _bracketed(", ".join(tex(x, decimals) for x in value))
    return typeset(brief(exact(value), decimals or isinstance(value, float)))


def exactly(value: Scalar | Sequence[Scalar]) -> str:
    r"""LaTeX for a given: a decimal where that loses nothing, and otherwise a fraction.

    >>> print(exactly("12.34567"), exactly("1/3"))
    12.34567 \frac{1}{3}
    """
    if isinstance(value, Sequence) and not isinstance(value, str):
        return _bracketed(", ".join(map(exactly, value)))
    return typeset(plain(value))


def as_printed(value: Scalar) -> Expr:
    """What a student reads where `tex` prints this: itself if it is short, or else rounded."""
    return formula(brief(exact(value)))


def gaussian(x: str = "x", mean: str = r"\mu") -> str:
    """LaTeX for the Gaussian density."""
    return rf"\frac{{1}}{{\sqrt{{2\pi\sigma^2}}}} e^{{-({x} - {mean})^2 / (2\sigma^2)}}"


def plain(value: Scalar) -> str:
    """The same in the answer grammar."""
    number = exact(value)
    return to_figures(number, STORED_DIGITS) if _has_few_places(number) else brief(number)


def numeral(value: Scalar) -> str:
    """A number for a sentence, outside dollars.

    >>> numeral(-20), numeral(exact("1/3"))
    ('−20', '1/3')
    """
    return brief(exact(value)).replace("-", "−")


def series(values: Iterable[Scalar]) -> str:
    """LaTeX for values with commas between them, and no brackets."""
    entries = [exact(x) for x in values]
    # Without more space, the commas are lost among decimal points.
    return (", " if all(x.is_Integer for x in entries) else r", \; ").join(map(tex, entries))


def bmatrix(cells: Sequence[Sequence[str]]) -> str:
    """Rows of LaTeX in square brackets."""
    return r"\begin{bmatrix} " + r" \\ ".join(map(" & ".join, cells)) + r" \end{bmatrix}"


def stated(value: Expr | list[Expr] | Matrix, decimals: bool = False) -> tuple[str, str]:
    r"""A result, with its decimal where that helps, and the relation (= or \approx) before it.

    >>> stated(Rational(1, 3))
    ('=', '\\frac{1}{3} \\approx 0.3333')
    """
    entries = [value] if isinstance(value, Expr) else vector(value)
    if any(map(has_symbols, entries)):
        return "=", tex(value)
    decimals = decimals or _DECIMAL_DATA.get()
    relation = "=" if all(ends(x) or is_like_the_data(x) for x in entries) else r"\approx"
    if (decimals and relation == "=") or not all(map(is_short, entries)):
        return relation, tex(value, decimals=True)
    if all(x.is_Integer for x in entries) or (len(entries) > 2 and not decimals):
        return "=", tex(value)
    return "=", f"{tex(value)} {relation} {tex(value, decimals=True)}"


def listed(words: Sequence[str]) -> str:
    """Words as a phrase.

    >>> listed(["A", "B", "C"])
    'A, B and C'
    """
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _has_few_places(value: Expr) -> bool:
    return isinstance(value, Rational) and 10**PLACES % value.q == 0


def _bracketed(inside: str) -> str:
    return rf"\left({inside}\right)" if "frac" in inside else f"({inside})"


def _round(digits: Decimal, figures: int) -> Decimal:
    return _rounding_to(figures).plus(digits)


@cache
def _rounding_to(figures: int) -> Context:
    return Context(prec=figures, rounding=ROUND_HALF_UP)


def _is_surd(value: Expr) -> bool:
    factor, root = value.as_coeff_Mul()
    if not (root.is_Pow and root.args[1] == Rational(1, 2) and isinstance(factor, Rational)):
        return False
    return bool(root.args[0].is_Integer and root.args[0] < 1000 and factor.q <= 100)


def _digits(value: Expr) -> Decimal:
    if isinstance(value, Rational):
        return _STORED.divide(value.p, value.q)
    # SymPy's floats are slow to hash and to print, and mpmath's tuples are not.
    return _decimal_of(value._mpf_) if isinstance(value, Float) else _evaluated(value)


@lru_cache(maxsize=4096, typed=True)
def _evaluated(value: Expr) -> Decimal:
    number = value.evalf(_WORKING_DIGITS, chop=True)
    if isinstance(number, Float):
        return _decimal_of(number._mpf_)
    if not number.is_zero:
        raise Undefined(_OUT_OF_RANGE)
    return Decimal(0)


@lru_cache(maxsize=4096)
def _decimal_of(binary: tuple[int, int, int, int]) -> Decimal:
    binary = mpf_pos(binary, dps_to_prec(_WORKING_DIGITS), "n")
    if (size := abs(to_float(binary, rnd="n"))) > 1e300:
        raise Undefined(_OUT_OF_RANGE)
    if size <= 1e-300:
        return Decimal(0)
    return _STORED.create_decimal(to_str(binary, _WORKING_DIGITS, strip_zeros=False))
