"""A line typed as its equation, where a part asks for its weights or its slope and intercept."""

import re
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction

from mlexam.answers.entries import entry_name
from mlexam.answers.errors import Unreadable
from mlexam.answers.grammar import formula
from mlexam.answers.tokens import Tokens, has, split, tokenise
from mlexam.answers.tree import Binary, Node, Number, variables_in, walk
from mlexam.answers.values import measure

_AXES = (("x1", "x2"), ("x", "y"))
_PROBES = ((Fraction(7), Fraction(-3)), (Fraction(-5, 3), Fraction(11, 2)))


def slope_and_intercept(tokens: Tokens, entries: Sequence[str]) -> Tokens:
    """The vector that an equation gives. Empty if it is no equation of a line, or none is asked."""
    names = [entry_name(entry) for entry in entries] if has(tokens, "=") else []
    roles = [word for name in names for word in ("slope", "intercept") if name.startswith(word)]
    return (
        _line(tokens, roles) if len(names) == 2 and sorted(roles) == ["intercept", "slope"] else ()
    )


def weights_and_bias(tokens: Tokens, entries: Sequence[str]) -> Tokens:
    names = [entry_name(entry) for entry in entries] if has(tokens, "=") else []
    roles = ["bias" if re.fullmatch(r"[bc]|\D+0", name) else name[-1:] for name in names]
    return _line(tokens, roles) if sorted(roles) == ["1", "2", "bias"] else ()


def _line(tokens: Tokens, roles: Sequence[str]) -> Tokens:
    if len(sides := split(tokens, "=")) != 2:
        return ()
    try:
        tree = Binary("-", *(formula(side, variables=True) for side in sides))
    except Unreadable:
        return ()
    names = variables_in(tree)
    axes = next((axes for axes in _AXES if names and names <= set(axes)), None)
    if axes is None:
        return ()
    w1, w2, b = _coefficients(tree, axes)
    values = {"1": w1, "2": w2, "bias": b}
    if "slope" in roles:
        if not w2:
            raise Unreadable("This line is vertical, so it has no slope.")
        values = {"slope": -w1 / w2, "intercept": -b / w2}
    # Decimals stay decimals, so that the rule for rounding still applies to them.
    is_decimal = any(isinstance(node, Number) and "." in node.digits for node in walk(tree))
    return tokenise(", ".join((_decimal if is_decimal else str)(values[role]) for role in roles))


def _decimal(value: Fraction) -> str:
    return str(Context(prec=15).divide(value.numerator, value.denominator))


def _coefficients(tree: Node, axes: tuple[str, str]) -> tuple[Fraction, Fraction, Fraction]:
    def at(x: Fraction, y: Fraction) -> Fraction:
        value, is_exact = measure(tree, dict(zip(axes, (x, y), strict=True)))
        if not is_exact:
            raise Unreadable("Give the line's numbers alone, in the order asked.")
        return value

    zero, one = Fraction(0), Fraction(1)
    b = at(zero, zero)
    w1, w2 = at(one, zero) - b, at(zero, one) - b
    if any(at(x, y) != w1 * x + w2 * y + b for x, y in _PROBES):
        raise Unreadable("This is not the equation of a straight line.")
    return w1, w2, b
