"""`key.json`: an exam as plain JSON, and the code that names it."""

import hashlib
from pathlib import Path

import msgspec

from mlexam import files
from mlexam.records import stored
from mlexam.records.exam import Exam

FORMAT = 1
MAX_BYTES = 20 * files.MEGABYTE

_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # no I, L, O or U to misread


def exam_code(exam: Exam) -> str:
    """Forty bits of a hash of the content, whichever release drew it."""
    content = msgspec.structs.replace(exam, code="", release="")
    digest = hashlib.sha256(msgspec.json.encode(content, enc_hook=str, order="sorted")).digest()
    code = "".join(_CROCKFORD[byte % 32] for byte in digest[:8])
    return f"{code[:4]}-{code[4:]}"


def with_code(exam: Exam) -> Exam:
    """A new exam just as its key file will give it back, with its code."""
    reloaded = stored.as_reloaded(exam)
    return msgspec.structs.replace(reloaded, code=exam_code(reloaded))


def dumps(exam: Exam) -> bytes:
    return stored.dumps(exam)


def load(path: Path) -> Exam:
    return stored.load(path, Exam, what="key file", format=FORMAT, limit=MAX_BYTES)
