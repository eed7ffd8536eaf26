"""What was seen on scanned pages, and what people said about it."""

import re
from typing import Annotated, Literal

from msgspec import Meta, field

from mlexam.records.base import Record
from mlexam.records.layout import Tag

FORMAT = 1  # of a page's file, of the review's and of the readings
WAITING = "(waiting for review)"  # in an answer file, for an answer that a person has still to see
# That, or what stands there for a written answer.
ON_PAPER = re.compile(rf"{re.escape(WAITING)}|Written on page \d+( and \d+)* of sheet \S+\.")
NO_CODE = "No page code could be read on it."  # the fault of a page that could be anyone's

Status = Literal["confirmed", "blank", "waiting", "reviewed"]

# What a box that is no bubble is for. Prose, which includes a name or a sketch, is not read.
Content = Literal["number", "formula", "prose"]


class Sight(Record, frozen=True):
    """One box, as it was read without knowing its key.

    A box with no ink in it or near it, and a plainly empty bubble, have no `ink` and no `doubt`.
    `doubt` is a sentence that says why a person must look, whatever `text` would score.
    """

    ink: bool = False
    text: str = ""
    doubt: str = ""


class Page(Record, frozen=True):
    """One page of one file, as it was read. `key` names its picture, and comes from its content.

    With a `tag` it is a page of this exam, and has a sight for each of `Layout.on` unless it has a
    `fault`. With neither a tag nor a fault it is an empty back. `number` is its place in its
    `file`, and is 0 where the whole file could not be read. A page that was read again as a person
    placed it has the key of the first reading as its `origin`.
    """

    format: int
    key: Annotated[str, Meta(pattern=r"\A[0-9A-Za-z-]{1,80}\Z")]
    file: str
    number: int
    tag: Tag | None = None
    fault: str = ""
    sights: tuple[Sight, ...] = ()
    has_picture: bool = True
    origin: str = ""

    @property
    def where(self) -> str:
        return f"{self.file}, page {self.number}" if self.number else self.file


class Said(Record, frozen=True, tag="box"):
    """What a box, or a row of bubbles, holds on the scanned `page` that a person looked at."""

    script: str
    page: str
    part: str
    entry: int
    text: str


class Named(Record, frozen=True, tag="name"):
    """Whose an unnamed script is: an id on the roster, or any name if there is no roster."""

    script: str
    student: str


class Placed(Record, frozen=True, tag="page"):
    """Where a scanned `page` belongs. With no `script` it is set aside.

    `reading` is the key of the page as it was read for that place, and is empty for an extra page,
    which has no boxes. It outweighs the other scans of that page that it was chosen `over`.
    """

    page: str
    script: str = ""
    reading: str = ""
    over: tuple[str, ...] = ()


class Lost(Record, frozen=True, tag="lost"):
    """A page that was never handed in counts as blank, unless it turns up."""

    script: str
    number: int


class Step(Record, frozen=True):
    """One thing that a person did. `token` is its form's, so a form that is sent twice is one."""

    token: str
    author: str
    at: str
    did: Said | Named | Placed | Lost


class Review(Record, frozen=True):
    """A later step outweighs an earlier one, and undoing it takes it out."""

    format: int
    steps: tuple[Step, ...] = ()


class PartReading(Record, frozen=True):
    """`sheet` is the name of its answer file. `waiting` has the entries that a person must see."""

    sheet: str
    part: str
    text: str
    status: Status
    script: str
    waiting: tuple[int, ...] = ()


class Readings(Record, frozen=True):
    """All of it can be worked out again. `bases` has a hash of what each script's came from."""

    format: int
    readings: tuple[PartReading, ...]
    bases: dict[str, str] = field(default_factory=dict)
