"""A term: when work is due, what one student is allowed, and how results add up."""

from datetime import datetime, timedelta
from fractions import Fraction
from typing import Literal

from mlexam.records.base import Record
from mlexam.records.students import Student

Standing = Literal["final", "provisional", "pending", "missing", "excused"]


class Deadline(Record, frozen=True):
    """Each day begun after `due` costs `per_day` of the maximum, and any after `days` all of it."""

    due: datetime
    grace: timedelta = timedelta(0)
    per_day: Fraction = Fraction(0)
    days: int | None = None


class Allowance(Record, frozen=True):
    """One student's own `due` time, and the `extra` time that they have beyond it."""

    due: datetime | None = None
    extra: timedelta = timedelta(0)


class Outcome(Record, frozen=True):
    """How a student did in one exam or one group. A pending or excused one has no `share`."""

    standing: Standing
    share: Fraction | None = None


class Group(Record, frozen=True):
    """Exams, by name, that count equally within the group's `weight`."""

    name: str
    weight: Fraction
    exams: tuple[str, ...]
    drop_lowest: int = 0


class TermRow(Record, frozen=True):
    """`dropped` names the exams that did not count, as the student's lowest.

    Someone who is on no roster `is_variant`: their id names a sheet.
    """

    student: Student
    exams: dict[str, Outcome]
    groups: dict[str, Outcome]
    dropped: tuple[str, ...]
    total: Outcome
    grade: str
    is_variant: bool = False
