"""`key.json`: an exam as plain JSON, and the code that names it."""

import hashlib
from pathlib import Path

import msgspec

from mlexam.records import stored
from mlexam.records.exam import Exam
from mlexam.system import files

KEY = "key.json"  # in the folder of one exam
FORMAT = 2  # as format 1, with marking rules that a release which reads only that would ignore
MAX_BYTES = 20 * files.MEGABYTE

_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # no I, L, O or U to misread


def exam_code(exam: Exam) -> str:
    """Forty bits of a hash of the content, whichever release drew it."""
    content = msgspec.structs.replace(exam, code="", release="", digest="")
    return _code(msgspec.json.encode(content, enc_hook=str, order="sorted"))


def is_as_drawn(exam: Exam) -> bool:
    return exam_code(exam) == (exam.digest or exam.code)


def issued(exam: Exam, holder: str) -> Exam:
    """The same content under a code of its holder's own, so that equal sheets are told apart."""
    digest = exam.digest or exam.code
    return msgspec.structs.replace(exam, code=_code(f"{digest} {holder}".encode()), digest=digest)


def with_code(exam: Exam) -> Exam:
    """A new exam just as its key file will give it back, with its code."""
    reloaded = stored.as_reloaded(exam)
    return msgspec.structs.replace(reloaded, code=exam_code(reloaded))


def dumps(exam: Exam) -> bytes:
    return stored.dumps(exam)


def load(path: Path) -> Exam:
    return stored.load(path, Exam, what="key file", format=FORMAT, limit=MAX_BYTES)


def _code(data: bytes) -> str:
    code = "".join(_CROCKFORD[byte % 32] for byte in hashlib.sha256(data).digest()[:8])
    return f"{code[:4]}-{code[4:]}"
