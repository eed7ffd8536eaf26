"""Reads a TOML file that a person wrote, with errors that name the line."""

import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from mlexam import files
from mlexam.errors import InputError, unknown

MAX_BYTES = files.MEGABYTE

Place = tuple[str | int, ...]  # the keys and indices that lead to a value
Fault = tuple[Place, str]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML table. A misspelt key is an error, since ignoring it would change the outcome."""


S = TypeVar("S", bound=Section)


def load(
    path: Path,
    section: type[S],
    *,
    format: int,
    faults: Callable[[S], Iterator[Fault]],
    names: tuple[str, ...] = (),
    may_be_empty: bool = False,
) -> S:
    """`faults` checks what types cannot. Keys, and the values of `names`, may be in any case."""
    text = "\n".join(files.decode(files.read_bytes(path, MAX_BYTES)).splitlines())
    try:
        document = tomllib.loads(text)
        document = _in_lower_case(document, names)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if not document and not may_be_empty:
        raise InputError(f"{path}: this file is empty.")
    if isinstance(version := document.get("format"), int) and version > format:
        raise InputError(f"{path}: format {version} is from a newer mlexam, so upgrade mlexam.")

    def refused(place: Place, cause: str) -> InputError:
        return InputError(f"{path}, line {_line_of(text, place)}: {cause}")

    try:
        loaded = msgspec.convert(document, section)
    except msgspec.ValidationError as error:
        raise refused(*_explained(str(error), section)) from None
    if fault := next(faults(loaded), None):
        raise refused(*fault)
    return loaded


def _in_lower_case(value: Any, names: tuple[str, ...], key: str = "") -> Any:
    if isinstance(value, dict):
        return {k.lower(): _in_lower_case(v, names, k.lower()) for k, v in value.items()}
    if isinstance(value, list):
        return [_in_lower_case(item, names, key) for item in value]
    return value.lower() if key in names and isinstance(value, str) else value


def _explained(message: str, section: type) -> Fault:
    """msgspec's complaint as a place and a sentence."""
    cause, _, path = message.partition(" - at ")
    place = tuple(int(step) if step.isdigit() else step for step in re.findall(r"\w+", path))
    wanted = _type_at(inspect.type_info(section), place)
    stray = re.search(r"unknown field `(.*)`", cause)
    if stray and isinstance(wanted, inspect.StructType):
        return (*place, stray[1]), unknown("key", stray[1], (f.name for f in wanted.fields))
    name = next((step for step in reversed(place) if isinstance(step, str)), "")
    cause = cause.replace("enum ", "").replace(" | null", "").replace("`", "")
    if isinstance(wanted, inspect.LiteralType):
        cause += f". It is {' or '.join(map(str, wanted.values))}"
    elif isinstance(wanted, inspect.StrType):
        cause += ". Put text in quotes" * cause.startswith("Expected str, got")
    return place, f"{name}: {cause}."


def _type_at(info: inspect.Type, place: Place) -> inspect.Type | None:
    if isinstance(info, inspect.UnionType):
        return _type_at(info.types[0], place)
    if not place:
        return info
    if isinstance(info, inspect.StructType):
        return _type_at(next(f.type for f in info.fields if f.name == place[0]), place[1:])
    return _type_at(info.item_type, place[1:]) if isinstance(info, inspect.VarTupleType) else None


def _line_of(text: str, place: Place) -> int:
    """The line of the last key of `place` that can be found. tomllib keeps no positions."""
    lines, at, found = text.splitlines(), 0, [0]
    for step in place:
        if isinstance(step, str):
            key = re.compile(rf"^[^#]*?(?<![\w-]){re.escape(step)}\"?\s*[=.\]]", re.IGNORECASE)
            found = [i for i in range(at, len(lines)) if key.match(lines[i])] or [at]
        at = found[0] if isinstance(step, str) or step >= len(found) else found[step]
    return at + 1
