"""What grading a class comes to."""

from fractions import Fraction
from typing import Literal, NamedTuple

from mlexam.records.base import Record
from mlexam.records.decisions import Decision
from mlexam.records.marks import Marks, PartMark
from mlexam.records.students import Student

Status = Literal["graded", "missing", "duplicate", "needs-review"]


class Flag(Record, frozen=True):
    """Something for a person to look at. One that is only a `note` leaves the status alone."""

    source: str
    reason: str
    note: bool = False
    is_duplicate: bool = False


class Result(Record, frozen=True):
    """`marks` is None where nothing could be marked, and `source` is where they came from.

    `seen` has a fingerprint of each submission of theirs that a review can have covered.
    `sheet` is the code of their own sheet, and `decisions` are those about them alone.
    """

    student: Student
    status: Status
    marks: Marks | None = None
    source: str = ""
    flags: tuple[Flag, ...] = ()
    seen: tuple[str, ...] = ()
    sheet: str = ""
    decisions: tuple[Decision, ...] = ()

    @property
    def parts(self) -> tuple[PartMark, ...]:
        return self.marks.parts if self.marks else ()

    @property
    def has_score(self) -> bool:
        """Whether there is a score to send to an LMS, where it replaces a mark or an excusal."""
        return bool(self.parts) and not any("not-handed-in" in p.causes for p in self.parts)


class Results(Record, frozen=True):
    """`class_id` names the class, `most` is the top score, and `strays` belong to nobody.

    `column` is the heading that the instructor chose for the LMS's gradebook, if any.
    """

    format: int
    class_id: str
    most: Fraction
    rows: tuple[Result, ...] = ()
    strays: tuple[Flag, ...] = ()
    column: str = ""
    variants: bool = False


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
