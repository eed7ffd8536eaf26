"""Reads a user's blueprint, with errors that name the line."""

import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from mlexam import files
from mlexam.errors import InputError, unknown
from mlexam.exam.blueprint import FORMAT, Blueprint, CreditPolicy, Entry, Mix
from mlexam.exam.rules import Fault, Place, faults

MAX_BYTES = files.MEGABYTE


def load_blueprint(path: Path) -> Blueprint:
    text = "\n".join(files.decode(files.read_bytes(path, MAX_BYTES)).splitlines())
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if not document:
        raise InputError(f"{path}: this blueprint is empty.")
    if isinstance(version := document.get("format"), int) and version > FORMAT:
        raise InputError(f"{path}: format {version} is from a newer mlexam, so upgrade mlexam.")

    def refused(place: Place, cause: str) -> InputError:
        return InputError(f"{path}, line {_line_of(text, place)}: {cause}")

    try:
        blueprint = msgspec.convert(_in_lower_case(document), Blueprint)
    except msgspec.ValidationError as error:
        raise refused(*_explained(str(error))) from None
    if fault := next(faults(blueprint), None):
        raise refused(*fault)
    return blueprint


def _in_lower_case(value: Any, key: str = "") -> Any:
    """Keys and names are read in any letter case. Prose keeps its own."""
    if isinstance(value, dict):
        return {k.lower(): _in_lower_case(v, k.lower()) for k, v in value.items()}
    if isinstance(value, list):
        return [_in_lower_case(item, key) for item in value]
    named = key in ("course", "paper", "topic", "topics", "family", "families")
    return value.lower() if named and isinstance(value, str) else value


def _explained(message: str) -> Fault:
    """msgspec's complaint as a place and a sentence."""
    cause, _, path = message.partition(" - at ")
    place = tuple(int(step) if step.isdigit() else step for step in re.findall(r"\w+", path))
    if stray := re.search(r"unknown field `(.*)`", cause):
        sections = {"problems": Entry, "credit": CreditPolicy, "mix": Mix}
        section = sections.get(str(place[0]), Blueprint) if place else Blueprint
        return (*place, stray[1]), unknown("key", stray[1], section.__struct_fields__)
    name = next((step for step in reversed(place) if isinstance(step, str)), "")
    choices = {"paper": " It is a4 or letter.", "levels": " Levels are 1, 2 and 3."}
    cause = cause.replace("enum ", "").replace(" | null", "").replace("`", "")
    return place, f"{name}: {cause}.{choices.get(name, '')}"


def _line_of(text: str, place: Place) -> int:
    """The line of the last key of `place` that can be found. tomllib keeps no positions."""
    lines, at, found = text.splitlines(), 0, [0]
    for step in place:
        if isinstance(step, str):
            key = re.compile(rf"^[^#]*?(?<![\w-]){re.escape(step)}\"?\s*[=.\]]", re.IGNORECASE)
            found = [i for i in range(at, len(lines)) if key.match(lines[i])] or [at]
        at = found[0] if isinstance(step, str) or step >= len(found) else found[step]
    return at + 1
