"""A family's givens as the TOML of a blueprint, and back."""

import inspect
import math
import re
import sys
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgspec
from msgspec import inspect as types
from sympy import Rational

from mlexam.authoring import Family, Givens
from mlexam.authoring.notation import LARGEST_SHOWN_DENOMINATOR, PLACES, plain
from mlexam.errors import FamilyError
from mlexam.system.toml_files import Place, explained

MAX_NUMBER = 1_000_000  # also for a denominator
MAX_ENTRIES = 100  # in one list
MAX_VALUES = 2000
MAX_TEXT = 5000
MAX_DEPTH = 8
WIDTH = 100

_NUMBER = re.compile(r"[-+]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20}|\d{1,20}/0{0,9}[1-9]\d{0,19})")


class IllPosed(Exception):
    """Givens that make no problem. `place` leads to the value at fault, where there is one."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(place, cause)
        self.place, self.cause = place, cause


def from_table(family: Family[Any], table: Mapping[str, Any]) -> Givens:
    """Raises `IllPosed` unless the values have the right types, and sizes within the limits."""
    for count, (place, value) in enumerate(values_in(table)):
        if count > MAX_VALUES or len(place) > MAX_DEPTH:
            cause = f"Givens hold up to {MAX_VALUES:,} values, nested up to {MAX_DEPTH} deep."
            raise IllPosed(place, cause)
        if excess := _excess(value):
            raise IllPosed(place, f"{_name(place)}: {excess}")
    try:
        given: Givens = family.restore(_as_stored(table, types.type_info(family.given), ()))
    except msgspec.ValidationError as error:
        raise IllPosed(*explained(str(error), family.given)) from None
    return given


def has_decimal_data(family: Family[Any], table: Mapping[str, Any]) -> bool:
    """Whether a `Number` that is not whole was typed as a decimal."""
    stored = _as_stored(table, types.type_info(family.given), ())
    return any(isinstance(value, Decimal) for _, value in values_in(stored))


def values_in(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """A value and all that it holds, each with its place."""
    yield place, value
    if isinstance(value, dict | list | tuple):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from values_in(item, (*place, step))


def as_toml(family: Family[Any], given: Givens) -> str:
    """A blueprint's entry that pins these givens. It is ASCII unless the terminal is UTF-8."""
    notes = (inspect.cleandoc(family.given.__doc__ or "")).splitlines()
    lines = ["[[problems]]", f"family = {_written(family.id)}", "", "[problems.given]"]
    lines += [f"# {note}".rstrip() for note in notes]
    for key, value in _present(msgspec.to_builtins(given, enc_hook=_plain)):
        line = f"{key} = {_written(value)}"
        if len(line) > WIDTH and isinstance(value, list | tuple):
            line = "\n".join([f"{key} = [", *(f"  {_written(item)}," for item in value), "]"])
        elif len(line) > WIDTH and isinstance(value, dict):
            line = "\n".join(f"{key}.{k} = {_written(v)}" for k, v in _present(value))
        lines.append(line)
    return "\n".join(lines)


def _excess(value: Any) -> str:
    if isinstance(value, int | float):
        is_modest = abs(value) <= MAX_NUMBER and not math.isnan(value)
        return "" if is_modest else f"A number is within ±{MAX_NUMBER:,}."
    if isinstance(value, str):
        return f"A text has up to {MAX_TEXT:,} characters." * (len(value) > MAX_TEXT)
    if isinstance(value, dict | list):
        return f"A list has up to {MAX_ENTRIES} entries." * (len(value) > MAX_ENTRIES)
    return "This is a date or a time. Put text in quotes."


def _as_stored(value: Any, wanted: types.Type, place: Place) -> Any:
    """What a person typed, in the form that a key file has. msgspec refuses what does not fit."""
    match wanted:
        case types.UnionType(types=options):
            tag = value.get("type") if isinstance(value, dict) else None
            fitting = [t for t in options if getattr(t, "tag", None) in (None, tag)]
            fitting = [t for t in fitting if not isinstance(t, types.NoneType)]
            return _as_stored(value, fitting[0], place) if len(fitting) == 1 else value
        case types.StructType() if isinstance(value, dict):
            return _fields(value, wanted, place)
        case types.CollectionType(item_type=item) if isinstance(value, list):
            return [_as_stored(x, item, (*place, i)) for i, x in enumerate(value)]
        case types.TupleType(item_types=items) if isinstance(value, list):
            pairs = enumerate(zip(value, items, strict=False))
            return [_as_stored(x, t, (*place, i)) for i, (x, t) in pairs] + value[len(items) :]
        case types.DictType(value_type=item) if isinstance(value, dict):
            return {key: _as_stored(x, item, (*place, key)) for key, x in value.items()}
        case types.CustomType(cls=cls):
            return str(_fraction(value, place)) if cls is Rational else _measurement(value, place)
        case types.Metadata(type=types.IntType(), extra_json_schema={"description": advice}):
            return _whole(value, place, advice)
        case types.IntType():
            return _whole(value, place)
        case types.LiteralType(values=values) if isinstance(value, str) and value not in values:
            return next((v for v in values if str(v).lower() == value.lower()), value)
    return value


def _fields(table: dict[str, Any], wanted: types.StructType, place: Place) -> dict[str, Any]:
    """Keys may be in any case. TOML has no None, so a key that can be None is left out."""
    fields = {field.encode_name: field for field in wanted.fields}
    spelt = {name.lower(): name for name in fields}
    stored: dict[str, Any] = {}
    for key, value in table.items():
        name = key if key in fields else spelt.get(key.lower(), key)
        if name in stored:
            raise IllPosed((*place, key), f"{name} is given twice.")
        known = fields.get(name)
        stored[name] = _as_stored(value, known.type, (*place, key)) if known else value
    for name, field in fields.items():
        if field.required and isinstance(field.type, types.UnionType) and field.type.includes_none:
            stored.setdefault(name, None)
    return stored


def _whole(value: Any, place: Place, advice: str = "") -> Any:
    is_numeral = isinstance(value, str) and _NUMBER.fullmatch(value) and Fraction(value) % 1
    if is_numeral or (isinstance(value, float) and not value.is_integer()):
        cause = f"Expected a whole number, got {value}. {advice}".strip()
        raise IllPosed(place, f"{_name(place)}: {cause}")
    return int(value) if isinstance(value, float) else value


def _measurement(value: Any, place: Place) -> int | Decimal | str:
    """A sheet prints these as they were typed, so it must be able to print them in full."""
    number = _fraction(value, place)
    if number.denominator == 1:
        return number.numerator
    if "/" not in str(value) and 10**PLACES % number.denominator == 0:
        return Decimal(plain(number))
    if number.denominator > LARGEST_SHOWN_DENOMINATOR:
        cause = f"Give up to six places, or a denominator up to 1,000, not {value}."
        raise IllPosed(place, f"{_name(place)}: {cause}")
    return str(number)


def _fraction(value: Any, place: Place) -> Fraction:
    if isinstance(value, float) or _NUMBER.fullmatch(text := str(value).replace(" ", "")):
        number = Fraction(repr(value) if isinstance(value, float) else text)
        if abs(number) <= MAX_NUMBER >= number.denominator:
            return number
    cause = f'Expected a number of up to six places, or a fraction such as "1/3", got {value!r}.'
    raise IllPosed(place, f"{_name(place)}: {cause}")


def _name(place: Place) -> str:
    return next((step for step in reversed(place) if isinstance(step, str)), "given")


def _plain(value: Rational) -> int | float | str:
    if value.q == 1:
        return value.p
    return value.p / value.q if 1000 % value.q == 0 and abs(value) < MAX_NUMBER else str(value)


def _present(table: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if value is not None:
            yield key if re.fullmatch(r"[\w-]+", str(key), re.ASCII) else _written(key), value


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_written(item)}' for key, item in _present(value))} }}"
    if isinstance(value, list | tuple | set | frozenset):
        return f"[{', '.join(map(_written, value))}]"
    if value is None:
        raise FamilyError("These givens cannot be pinned, as a list in TOML cannot hold None.")
    if not isinstance(value, str):
        return repr(value).lower()
    if "\\" in value and "'" not in value and _is_shown(value):
        return f"'{value}'"
    return '"' + re.sub(r'[\\"]|[^ -~]', _escaped, value) + '"'


def _is_shown(text: str) -> bool:
    """Whether text can be copied from the terminal, or saved from it to a blueprint, as it is."""
    is_utf8 = str(getattr(sys.stdout, "encoding", "")).lower() == "utf-8"
    return text.isprintable() and (is_utf8 or text.isascii())


def _escaped(match: re.Match[str]) -> str:
    if match[0] in '\\"':
        return f"\\{match[0]}"
    if _is_shown(match[0]):
        return match[0]
    return f"\\u{code:04x}" if (code := ord(match[0])) <= 0xFFFF else f"\\U{code:08x}"
