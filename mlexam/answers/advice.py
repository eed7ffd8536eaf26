"""What to tell a student whose answer was read, but is not the key."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mlexam.answers.quantities import Quantity
from mlexam.answers.reading import Reading
from mlexam.answers.sampling import Pairs, capitalised
from mlexam.answers.tolerance import MIN_FIGURES, equal, multiple, must_be_exact, parallel, passes
from mlexam.answers.tree import Node, variables_in

_WRONG_SIGN = "The sign is wrong."
_MAX_LISTED = 6


def on_number(typed: Quantity, key: Quantity, *, integer: bool) -> str:
    if integer and typed.value.denominator != 1:
        return "The answer is a whole number."
    if passes(typed, _scaled(key, -1)):
        return _WRONG_SIGN
    if passes(typed, key, approximate=True):
        if integer or (typed.whole and must_be_exact(typed, key)):
            return "Close, but a whole-number result must be exact."
        return "Close, but a fraction or closed form must be exact. Otherwise give a decimal."
    if _too_few_digits(typed, key) and not integer:
        return "Give more digits: at least two significant figures."
    if any(passes(typed, _scaled(key, factor)) for factor in (100, Fraction(1, 100))):
        return "This is off by a factor of 100. A percentage needs its % sign, and only then."
    return ""


def _scaled(key: Quantity, factor: Fraction | int) -> Quantity:
    return replace(key, value=key.value * factor)


def _too_few_digits(typed: Quantity, key: Quantity) -> bool:
    return typed.figures < MIN_FIGURES and abs(typed.value - key.value) <= typed.unit / 2


def on_shape(answer: Reading, key: Reading) -> str:
    if _is_transposed(answer, key):
        return "Rows and columns are swapped: this is the transpose."
    return f"This has {_size(answer)}, and the answer has {_size(key)}."


def _size(reading: Reading) -> str:
    rows, columns = reading.shape
    if columns == 1 and reading.kind != "matrix":
        return f"{rows} {'entry' if rows == 1 else 'entries'}"
    return f"shape {rows}x{columns}"


def _is_transposed(answer: Reading, key: Reading) -> bool:
    rows, columns = answer.shape
    if key.kind != "matrix" or answer.gaps or key.shape != (columns, rows):
        return False
    swapped = [entry for column in range(columns) for entry in answer.quantities[column::columns]]
    return all(map(passes, swapped, key.quantities))


def on_array(answer: Reading, key: Reading, right: Sequence[bool]) -> str:
    typed, wanted = answer.quantities, key.quantities
    if _is_transposed(answer, key):
        return on_shape(answer, key)
    if all(passes(a, _scaled(k, -1)) for a, k in zip(typed, wanted, strict=True)):
        return "Every sign is reversed."
    wrong = [(a, k) for a, k, ok in zip(typed, wanted, right, strict=True) if not ok]
    if len(wrong) > 1 and multiple(typed, wanted):
        return "This is a multiple of the answer. Check the factor in front."
    causes = {on_number(a, k, integer=False) for a, k in wrong}
    return f"{on_entries(key, right)} {causes.pop() if len(causes) == 1 else ''}".strip()


def on_entries(key: Reading, right: Sequence[bool]) -> str:
    return _entries_are(key, [index for index, ok in enumerate(right) if not ok], "off")


def on_gaps(answer: Reading, off: Sequence[int]) -> str:
    empty = _entries_are(answer, answer.gaps, "empty")
    return f"{empty} {_entries_are(answer, off, 'off')}" if off else empty


def _entries_are(key: Reading, indices: Sequence[int], state: str) -> str:
    rows, columns = key.shape
    places = [
        f"({index // columns + 1}, {index % columns + 1})"
        if key.kind == "matrix"
        else f"{index + 1}"
        for index in indices
    ]
    if len(places) == 1:
        return f"Entry {places[0]} is {state}."
    if len(places) > _MAX_LISTED:
        return f"{len(places)} of the {rows * columns} entries are {state}."
    return f"Entries {', '.join(places[:-1])} and {places[-1]} are {state}."


def on_direction(answer: Reading, key: Reading) -> str:
    if not any(answer.numbers):
        return "The zero vector has no direction."
    if answer.exact and parallel(answer.quantities, key.quantities, approximate=True):
        return "Close, but whole numbers and fractions must be exactly parallel to the answer."
    return ""


def on_members(answer: Reading, key: Reading) -> str:
    extra, missing = set(answer.names) - set(key.names), set(key.names) - set(answer.names)
    notes = [f"{len(extra)} of these should not be there."] if extra else []
    if missing:
        notes.append("One is missing." if len(missing) == 1 else f"{len(missing)} more are needed.")
    return " ".join(notes)


def on_expression(typed: Node, key: Node, pairs: Pairs) -> str:
    known = variables_in(key)
    if strangers := sorted(variables_in(typed) - known - set(capitalised(typed, key))):
        allowed = f" Write it in terms of {', '.join(sorted(known))}." if known else ""
        return f"The answer does not depend on {', '.join(strangers)}.{allowed}"
    factor = multiple([a for a, _ in pairs], [k for _, k in pairs])
    if factor and equal(factor, Fraction(-1), rational=False):
        return _WRONG_SIGN
    return "This is off by a constant factor." if factor and known else ""
