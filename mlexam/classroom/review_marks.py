"""`private/written.json`: the marks that were given to written answers in `mlexam review`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlexam.records import stored
from mlexam.records.base import Record
from mlexam.records.decisions import Decision
from mlexam.system import files

FORMAT = 1
MAX_BYTES = 200 * files.MEGABYTE


class Ref(NamedTuple):
    """Names one answer: a hash of whose it is, its part's id, and its fingerprint.

    It is a cell of its own in a marking sheet, since a spreadsheet may turn an id into a number.
    """

    who: str
    part: str
    answer: str

    def __str__(self) -> str:
        return f"r{self.who}-{self.part}-{self.answer}"


class ReviewMark(Record, frozen=True):
    """`id` is that of the form that gave it, and `student` is for people who read the file.

    It `outweighs` the claims of the marking sheets that its marker was shown, and no others.
    """

    id: str
    student: str
    ref: Ref
    decision: Decision
    outweighs: tuple[str, ...] = ()


class _File(Record, frozen=True):
    format: int
    marks: tuple[ReviewMark, ...] = ()


def load(path: Path) -> tuple[ReviewMark, ...]:
    """The latest last. An answer's earlier marks are kept, so that undoing one brings them back."""
    if not path.exists():
        return ()
    what = "file of written marks"
    return stored.load(path, _File, what=what, format=FORMAT, limit=MAX_BYTES).marks


def save(path: Path, marks: Sequence[ReviewMark]) -> None:
    files.write(path, dumps(marks))


def dumps(marks: Sequence[ReviewMark]) -> bytes:
    return stored.dumps(_File(FORMAT, tuple(marks)))
