"""The tolerance rule as intervals, for systems that see a number and not how it was typed."""

from decimal import ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from mlexam.answers.tolerance import FLOAT_NOISE, MIN_FIGURES, ONE_PERCENT

_SHORT_OF_ONE = Fraction(99, 100)


class Interval(NamedTuple):
    """Both ends are included."""

    centre: Fraction
    radius: Fraction = Fraction(0)

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        return self.centre - self.radius, self.centre + self.radius

    def holds(self, value: Fraction) -> bool:
        return abs(value - self.centre) <= self.radius


def accepted(key: Fraction, whole: bool) -> list[Interval]:
    """The interval round a key, then any two-figure rounding that lies outside it.

    `whole` is for a part that asks for a whole number.

    >>> [tuple(map(float, interval)) for interval in accepted(Fraction(1, 8), whole=False)]
    [(0.125, 0.00125), (0.12, 0.0), (0.13, 0.0)]
    """
    if whole:
        return [Interval(key)]
    if key == 0:
        return [Interval(key, FLOAT_NOISE)]
    near = Interval(key, abs(key) * ONE_PERCENT)
    if key.denominator == 1:  # no other whole number passes for it
        return [Interval(key, min(near.radius, _SHORT_OF_ONE))]
    roundings = {to_figures(key, MIN_FIGURES, way) for way in (ROUND_HALF_DOWN, ROUND_HALF_UP)}
    return [near, *(Interval(x) for x in sorted(map(Fraction, roundings)) if not near.holds(x))]


def to_figures(value: Fraction, figures: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    context = Context(figures, rounding)
    return context.divide(value.numerator, value.denominator).normalize(context)


def decimal(value: Fraction, figures: int = 6) -> str:
    """A number as a student would enter it. A whole number keeps all its digits.

    >>> decimal(Fraction(-2, 3)), decimal(Fraction(2**30))
    ('-0.666667', '1073741824')
    """
    return str(value) if value.denominator == 1 else f"{to_figures(value, figures):f}"
