"""Reads a TOML file that a person wrote, with errors that name the line."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from mlexam.errors import InputError, unknown
from mlexam.system import files, toml_causes
from mlexam.system.toml_lines import Place as Place
from mlexam.system.toml_lines import line_of

MAX_BYTES = files.MEGABYTE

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
    verbatim: tuple[str, ...] = (),
    may_be_empty: bool = False,
    text: str | None = None,
) -> S:
    """`faults` checks what types cannot. Keys, and the values of `names`, may be in any case.

    The tables under the keys in `verbatim` keep their case. A `text` stands in for the file's.
    """
    text = "\n".join((read_text(path) if text is None else text).splitlines())
    try:
        document = tomllib.loads(text)
        document = _in_lower_case(document, names, verbatim)
    except tomllib.TOMLDecodeError as error:
        line, cause = toml_causes.explain(text, str(error))
        raise InputError(f"{path}, line {line}: {cause}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if not document and not may_be_empty:
        raise InputError(f"{path}: this file is empty.")
    if isinstance(version := document.get("format"), int) and version > format:
        raise InputError(f"{path}: format {version} is from a newer mlexam, so upgrade mlexam.")

    def refused(place: Place, cause: str) -> InputError:
        return InputError(f"{path}, line {line_of(text, place)}: {cause}")

    try:
        loaded = msgspec.convert(document, section)
    except msgspec.ValidationError as error:
        raise refused(*explained(str(error), section)) from None
    if fault := next(faults(loaded), None):
        raise refused(*fault)
    return loaded


def located(path: Path, fault: Fault) -> str:
    """A fault in a file that has been loaded, with its line."""
    place, cause = fault
    text = "\n".join(read_text(path).splitlines())
    return f"{path}, line {line_of(text, place)}: {cause}"


def read_text(path: Path) -> str:
    return files.decode(files.read_bytes(path, MAX_BYTES))


def _in_lower_case(value: Any, names: Sequence[str], verbatim: Sequence[str], key: str = "") -> Any:
    if key in verbatim:
        return value
    if isinstance(value, dict):
        return {k.lower(): _in_lower_case(v, names, verbatim, k.lower()) for k, v in value.items()}
    if isinstance(value, list):
        return [_in_lower_case(item, names, verbatim, key) for item in value]
    return value.lower() if key in names and isinstance(value, str) else value


def explained(message: str, section: type) -> Fault:
    """msgspec's complaint as a place and a sentence."""
    cause, _, path = message.partition(" - at ")
    steps = re.findall(r"\w+", path.partition("$")[2])
    place = tuple(int(step) if step.isdigit() else step for step in steps)
    wanted = _type_at(inspect.type_info(section), place)
    stray = re.search(r"unknown field `(.*)`", cause)
    if stray and isinstance(wanted, inspect.StructType):
        return (*place, stray[1]), unknown("key", stray[1], (f.name for f in wanted.fields))
    name = next((step for step in reversed(place) if isinstance(step, str)), "")
    if missing := re.search(r"missing required field `(.*)`", cause):
        return place, f"The key {missing[1]} is missing{f' from {name}' * bool(name)}."
    cause = cause.replace("enum ", "").replace(" | null", "").replace("`", "")
    if pattern := re.fullmatch(r"Expected str matching regex (.*)", cause):
        is_name = "a-z" in pattern[1]
        cause = "Use up to 60 lower-case letters, digits and hyphens" if is_name else "It is blank"
    elif isinstance(wanted, inspect.LiteralType):
        cause += f". It is {' or '.join(map(str, wanted.values))}"
    elif isinstance(wanted, inspect.StrType):
        cause += ". Put text in quotes" * cause.startswith("Expected str, got")
    return place, f"{name}: {cause}." if name else f"{cause}."


def _type_at(info: inspect.Type | None, place: Place) -> inspect.Type | None:
    if isinstance(info, inspect.UnionType):
        tables = (inspect.StructType, inspect.CollectionType)
        return _type_at(
            next((t for t in info.types if isinstance(t, tables)), info.types[0]), place
        )
    if not place:
        return info
    if isinstance(info, inspect.StructType):
        return _type_at(next((f.type for f in info.fields if f.name == place[0]), None), place[1:])
    return _type_at(info.item_type, place[1:]) if isinstance(info, inspect.CollectionType) else None
