"""Expressions are compared by their values at fixed sample points."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from statistics import median

from mlexam.answers.errors import Unreadable
from mlexam.answers.quantities import Quantity, quantity
from mlexam.answers.tolerance import ONE_PERCENT, same
from mlexam.answers.tree import Node, variables_in

Pairs = list[tuple[Quantity, Quantity]]

_POINTS = 24
# Most points are small, where probabilities live. The large ones get past the kink of a hinge.
_REACH = (1, 3, 1, 12, 2, 5)
# Where terms cancel, as in 1 - tanh(x)^2 far from zero, only this much of a result is sure.
_CANCELLATION = Fraction(1, 10**45)


@lru_cache(maxsize=1024)
def _coordinate(variable: str, point: int) -> Fraction:
    """The first points are all positive, so that a key with many logarithms has some."""
    digest = sha256(f"{variable} {point}".encode()).digest()
    size = Fraction(int.from_bytes(digest[:4]) % 9000 + 500, 10007) * _REACH[point % len(_REACH)]
    negative = point >= _POINTS // 3 and (point < _POINTS // 2 or digest[4] % 2 == 1)
    return -size if negative else size


def _samples(tree: Node, aliases: Mapping[str, str]) -> Iterator[Quantity | Unreadable]:
    names = variables_in(tree)
    for point in range(_POINTS):
        try:
            yield quantity(tree, {v: _coordinate(aliases.get(v, v), point) for v in names})
        except Unreadable as undefined:
            yield undefined.with_traceback(None)


@lru_cache(maxsize=512)
def _all_samples(tree: Node) -> tuple[Quantity | Unreadable, ...]:
    """Cached, because one answer meets the key, every slip and their replays."""
    return tuple(_samples(tree, {}))


def first_sample(tree: Node) -> Quantity:
    """The value at the first point that has one. Raises Unreadable if no point has."""
    failures = []
    for value in _samples(tree, {}):
        if isinstance(value, Quantity):
            return value
        failures.append(value)
    raise failures[0]


def capitalised(typed: Node, key: Node) -> dict[str, str]:
    """Typed variables that differ from the key's only in case, as phones make them."""
    ours, theirs = variables_in(typed), variables_in(key)
    return {name: name.lower() for name in ours - theirs if name.lower() in theirs}


def sample(typed: Node, key: Node) -> Pairs:
    """Both values wherever the key has one. Empty if the typed expression lacks any of them."""
    aliases = capitalised(typed, key)
    theirs = _samples(typed, aliases) if aliases else _all_samples(typed)
    pairs = []
    for a, k in zip(theirs, _all_samples(key), strict=True):
        if isinstance(k, Quantity):
            if not isinstance(a, Quantity):
                return []
            pairs.append((a, k))
    return pairs


def agree(pairs: Pairs, *, approximate: bool = False) -> bool:
    """The rule for an expression: equal everywhere, or within 1% if a decimal was typed."""
    if not pairs:
        return False
    if all(same(a, k) or _lost_to_cancellation(a, k) for a, k in pairs):
        return True
    return (approximate or pairs[0][0].decimal) and _within_one_percent(pairs)


def _lost_to_cancellation(a: Quantity, k: Quantity) -> bool:
    return not (a.rational and k.rational) and abs(a.value - k.value) < _CANCELLATION


def _within_one_percent(pairs: Pairs) -> bool:
    """Near a root of the key no rounding is within 1%, so a few points may use its usual size."""
    errors = [(abs(a.value - k.value) / ONE_PERCENT, abs(k.value)) for a, k in pairs]
    usual = median(size for _, size in errors)
    misses = [error for error, size in errors if error > size]
    return len(misses) <= len(pairs) // 4 and all(error <= usual for error in misses)
