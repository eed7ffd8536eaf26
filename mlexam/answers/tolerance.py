"""The tolerance rule: when a typed value stands for the key."""

from collections.abc import Sequence
from fractions import Fraction
from math import hypot

from msgspec.structs import replace

from mlexam.answers.quantities import Quantity

ONE_PERCENT = Fraction(1, 100)
FLOAT_NOISE = Fraction(1, 10**9)
MIN_FIGURES = 2
_FAR = 5  # off by one part in this many; rounding to two figures moves a nineteenth at most
_REAL_SCALE = 10**30
_REAL_PRECISION = Fraction(1, _REAL_SCALE)


def equal(a: Fraction, k: Fraction, *, rational: bool) -> bool:
    """Exact equality, or agreement to 30 digits where either side is irrational."""
    error, size = _error(a, k)
    return error * _REAL_SCALE <= (0 if rational else size)


def same(typed: Quantity, key: Quantity) -> bool:
    return equal(typed.value, key.value, rational=typed.rational and key.rational)


def passes(typed: Quantity, key: Quantity, *, approximate: bool = False) -> bool:
    """The rule for one number. `approximate` lets exact forms be near, too."""
    error, size = _error(typed.value, key.value)
    if not error:
        return True
    if not size:
        return (typed.decimal or approximate) and abs(typed.value) < FLOAT_NOISE
    if _FAR * error > size:
        return False
    if same(typed, key):
        return True
    if not approximate and must_be_exact(typed, key):
        return False
    return 100 * error <= size or abs(typed.value - key.value) <= _rounding(typed)


def passes_scaled(typed: Quantity, key: Quantity, factor: Fraction | int) -> bool:
    """The rule for the key times a factor. Few come near, and the product is slow to make."""
    (p, q), (r, s) = typed.value.as_integer_ratio(), key.value.as_integer_ratio()
    m, n = factor.as_integer_ratio()
    is_far = r and _FAR * abs(p * s * n - r * q * m) > abs(r * q * m)
    return not is_far and passes(typed, replace(key, value=key.value * factor))


def _error(a: Fraction, k: Fraction) -> tuple[int, int]:
    """|a - k| and |k| over one denominator, since whole numbers are much quicker to compare."""
    (p, q), (r, s) = a.as_integer_ratio(), k.as_integer_ratio()
    return abs(p * s - r * q), abs(r * q)


def must_be_exact(typed: Quantity, key: Quantity) -> bool:
    return key.value.denominator == 1 if typed.whole else not typed.decimal


def _rounding(typed: Quantity) -> Fraction:
    """How far from a literal the value that it was rounded from may lie."""
    if typed.figures < MIN_FIGURES:
        return Fraction(0)
    # The zeros that end a whole number may only hold places: 123.4 to two figures is 120.
    unit = typed.unit
    for _ in range(0 if typed.decimal else typed.figures - MIN_FIGURES):
        if typed.value % (10 * unit):
            break
        unit *= 10
    return unit / 2


def parallel(
    typed: Sequence[Quantity], key: Sequence[Quantity], *, approximate: bool = False
) -> bool:
    """The rule for a direction: any nonzero multiple of the key."""
    if not any(a.value for a in typed) or not any(k.value for k in key):
        return False
    if multiple(typed, key) is not None:
        return True
    if not approximate and not any(a.decimal for a in typed):
        return False
    return _close_at_unit_length(typed, key) or _rounds_a_multiple(typed, key)


def multiple(typed: Sequence[Quantity], key: Sequence[Quantity]) -> Fraction | None:
    """The factor that takes the key exactly to what was typed, if there is one."""
    pairs = list(zip(typed, key, strict=True))
    factor = next((a.value / k.value for a, k in pairs if k.value), None)
    if factor is None:
        return None
    rational = all(a.rational and k.rational for a, k in pairs)
    exact = all(equal(a.value, factor * k.value, rational=rational) for a, k in pairs)
    return factor if exact else None


def _close_at_unit_length(typed: Sequence[Quantity], key: Sequence[Quantity]) -> bool:
    pairs = list(zip(_unit_vector(typed), _unit_vector(key), strict=True))
    return any(all(abs(a - sign * k) <= ONE_PERCENT for a, k in pairs) for sign in (1, -1))


def _unit_vector(vector: Sequence[Quantity]) -> list[float]:
    # Scaled first, because the entries themselves may not fit a float.
    largest = max(abs(entry.value) for entry in vector)
    scaled = [float(entry.value / largest) for entry in vector]
    length = hypot(*scaled)
    return [entry / length for entry in scaled]


def _rounds_a_multiple(typed: Sequence[Quantity], key: Sequence[Quantity]) -> bool:
    """Each entry allows an interval of factors. Some factor must lie in them all."""
    intervals = []
    for a, k in zip(typed, key, strict=True):
        if k.value:
            intervals.append(sorted(end / k.value for end in _stands_for(a)))
        elif not passes(a, k):
            return False
    low, high = max(low for low, _ in intervals), min(high for _, high in intervals)
    return low <= high and not low <= 0 <= high


def _stands_for(typed: Quantity) -> tuple[Fraction, Fraction]:
    """The least and the greatest key that a typed value passes for."""
    a, rounding = typed.value, _rounding(typed)
    slack = ONE_PERCENT if typed.decimal or typed.whole else _REAL_PRECISION
    ends = a / (1 + slack), a / (1 - slack), a - rounding, a + rounding
    return min(ends), max(ends)
