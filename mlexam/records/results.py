"""What grading a class comes to."""

from fractions import Fraction
from typing import Literal, NamedTuple

from mlexam.records.base import Record
from mlexam.records.marks import Marks
from mlexam.records.students import Student

Status = Literal["graded", "missing", "duplicate", "needs-review"]


class Flag(Record, frozen=True):
    """Something for a person to look at. One that is only a `note` leaves the status alone."""

    source: str
    reason: str
    note: bool = False


class Result(Record, frozen=True):
    """`marks` is None where nothing could be marked, and `source` is where they came from.

    `seen` lists the files of theirs that a review can have covered.
    """

    student: Student
    status: Status
    marks: Marks | None = None
    source: str = ""
    flags: tuple[Flag, ...] = ()
    seen: tuple[str, ...] = ()


class Results(Record, frozen=True):
    """`class_id` names the class, `most` is the top score, and `strays` belong to nobody."""

    format: int
    class_id: str
    most: Fraction
    rows: tuple[Result, ...] = ()
    strays: tuple[Flag, ...] = ()


class Change(NamedTuple):
    """A student whose marks differ from the last run's."""

    student: Student
    before: Marks | None
    after: Marks | None
    why: str


class PartStatistics(NamedTuple):
    """`discrimination` is None where the part's scores, or the rest, do not vary."""

    id: str
    difficulty: float
    discrimination: float | None
    blank: int


class CommonSlip(NamedTuple):
    part: str
    slip: str
    students: int
    advice: str


class Statistics(NamedTuple):
    """`alpha` is Cronbach's over problems, and `alpha_by_part` over parts."""

    scores: list[float]
    mean: float
    median: float
    sd: float | None
    alpha: float | None
    alpha_by_part: float | None
    parts: list[PartStatistics]
    slips: list[CommonSlip]
