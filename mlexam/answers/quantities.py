"""A value together with how it was written, which decides how close it has to be."""

from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from mlexam.answers import limits
from mlexam.answers.tree import Binary, Negative, Node, Number, Percent, walk
from mlexam.answers.values import NO_VARIABLES, Variables, measure

# A decimal this long stands for a real number that is known to that precision.
_REAL_FIGURES = 35


class Quantity(Struct, frozen=True):
    """One number of an answer or a key.

    rational  `value` is the very value, and not 50 digits of it
    decimal   a decimal or a percentage was typed
    whole     it was typed as a plain whole number, such as 12 or 12.0
    figures   its significant figures if it is a single literal, and otherwise 0
    unit      the place value of a single literal's last digit
    """

    node: Node
    value: Fraction
    rational: bool
    decimal: bool
    whole: bool
    figures: int
    unit: Fraction


def quantity(node: Node, variables: Variables = NO_VARIABLES) -> Quantity:
    value, rational = measure(node, variables)
    decimal = False
    for part in walk(node):
        if isinstance(part, Number) and ("." in part.digits or (part.exponent or 0) < 0):
            decimal = True
            rational &= _figures(part) < _REAL_FIGURES
        decimal |= isinstance(part, Percent)
    literal = _literal(node)
    if literal is None:
        return Quantity(node, value, rational, decimal, False, 0, Fraction(0))
    place = (literal.exponent or 0) - len(literal.digits.partition(".")[2])
    unit = _power_of_ten(place)
    whole = value.denominator == 1 and not (literal.exponent and decimal)
    return Quantity(node, value, rational, decimal or place < 0, whole, _figures(literal), unit)


@lru_cache(maxsize=256)
def _power_of_ten(exponent: int) -> Fraction:
    return Fraction(10) ** exponent


def _figures(number: Number) -> int:
    return len(number.digits.replace(".", "").lstrip("0"))


def _literal(node: Node) -> Number | None:
    """The one number that -0.25, 25% or 2.5*10^-1 spells, without its sign."""
    match node:
        case Number():
            return node
        case Negative(operand):
            return _literal(operand)
        case Percent(Number(digits, exponent)):
            return Number(digits, (exponent or 0) - 2)
        case Binary("*", Number(digits, None), Binary("^", Number("10", None), power)):
            sign, size = (-1, power.operand) if isinstance(power, Negative) else (1, power)
            if isinstance(size, Number) and size.digits.isdigit() and size.exponent is None:
                return Number(digits, sign * min(int(size.digits), limits.MAX_EXPONENT))
    return None
