"""Records as the plain JSON files that mlexam keeps, each with its format's version."""

import json
import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec

from mlexam.errors import InputError
from mlexam.records.base import Record
from mlexam.system import files

R = TypeVar("R", bound=Record)

_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte order marks, and what a crash leaves
_FRACTION = re.compile(r"-?\d{1,18}(/[1-9]\d{0,17})?")


def dumps(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record, enc_hook=str), indent=1) + b"\n"


def as_reloaded(record: R) -> R:
    """A record just as its file will give it back, with a coordinate 1 as 1.0."""
    return from_json(as_json(record), type(record))


def as_json(record: Record) -> str:
    return msgspec.json.encode(record, enc_hook=str).decode()


def from_json(text: str, record: type[R]) -> R:
    return msgspec.json.decode(text, type=record, dec_hook=_fraction)


def load(path: Path, record: type[R], *, what: str, format: int, limit: int) -> R:
    """`what` is the kind of file, for messages, and `format` is the newest that can be read."""
    data = files.read_bytes(path, limit)
    with suppress(
        ValueError, RecursionError, msgspec.DecodeError
    ):  # the slower way finds the cause
        found = msgspec.json.decode(data, type=record, dec_hook=_fraction)
        if 1 <= getattr(found, "format", 0) <= format:
            return found
    try:
        document = json.loads(data)
        version = document.get("format") if isinstance(document, dict) else None
        if not isinstance(version, int) or version < 1:
            raise InputError(f"{path}: this is not an mlexam {what}: it has no format version.")
        if _is_another_record(document, record):
            raise InputError(f"{path}: this is not an mlexam {what}, but another kind of file.")
        if version > format:
            raise InputError(
                f"{path}: this {what} has format {version}, from a newer mlexam. "
                f"This release reads up to format {format}, so upgrade mlexam."
            )
        return msgspec.convert(document, record, dec_hook=_fraction)
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = str(error)
    if data.lstrip(_BEFORE_JSON)[:1] not in (b"{", b""):
        raise InputError(f"{path}: this is not an mlexam {what}, but another kind of file.")
    raise InputError(f"{path}: this {what} is damaged ({cause}). Restore it from a copy.")


def _is_another_record(document: dict[str, object], record: type[Record]) -> bool:
    """It has fields that this record has not, and lacks most of those that this one needs."""
    if document.keys() <= {*record.__struct_encode_fields__}:
        return False
    needed = {f.encode_name for f in msgspec.structs.fields(record) if f.required} - {"format"}
    return 2 * len(needed - document.keys()) > len(needed)


def _fraction(_: type, value: object) -> Fraction:
    if (points := _points(str(value))) is None:
        raise ValueError(f"{value!r} is not a number of points")
    return points


@lru_cache(maxsize=256)
def _points(text: str) -> Fraction | None:
    return Fraction(text) if _FRACTION.fullmatch(text) else None
