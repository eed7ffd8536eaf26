"""`key.json`: an exam as plain JSON, and the code that names it."""

import hashlib
import json
import re
from fractions import Fraction
from pathlib import Path

import msgspec

from mlexam import files
from mlexam.errors import InputError
from mlexam.records.exam import Exam

FORMAT = 1
MAX_BYTES = 20 * files.MEGABYTE

_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # no I, L, O or U to misread
_FRACTION = re.compile(r"\d{1,18}(/[1-9]\d{0,17})?")


def exam_code(exam: Exam) -> str:
    """Forty bits of a hash of the content, whichever release drew it."""
    content = msgspec.structs.replace(exam, code="", release="")
    digest = hashlib.sha256(msgspec.json.encode(content, enc_hook=str, order="sorted")).digest()
    code = "".join(_CROCKFORD[byte % 32] for byte in digest[:8])
    return f"{code[:4]}-{code[4:]}"


def with_code(exam: Exam) -> Exam:
    """A new exam just as its key file will give it back (a coordinate 1 as 1.0), with its code."""
    stored = msgspec.json.decode(
        msgspec.json.encode(exam, enc_hook=str), type=Exam, dec_hook=_fraction
    )
    return msgspec.structs.replace(stored, code=exam_code(stored))


def dumps(exam: Exam) -> bytes:
    return msgspec.json.format(msgspec.json.encode(exam, enc_hook=str), indent=1) + b"\n"


def load(path: Path) -> Exam:
    data = files.read_bytes(path, MAX_BYTES)
    try:
        document = json.loads(data)
        _check_format(document, path)
        return msgspec.convert(document, Exam, dec_hook=_fraction)
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = str(error)
    raise InputError(f"{path}: this key file is damaged ({cause}). Restore it from a copy.")


def _check_format(document: object, path: Path) -> None:
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{path}: this is not an mlexam key file: it has no format version.")
    if version > FORMAT:
        raise InputError(
            f"{path}: this key has format {version}, from a newer mlexam. "
            f"This release reads up to format {FORMAT}, so upgrade mlexam."
        )


def _fraction(_: type, value: object) -> Fraction:
    if not _FRACTION.fullmatch(str(value)):
        raise ValueError(f"{value!r} is not a number of points")
    return Fraction(str(value))
