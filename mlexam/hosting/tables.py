"""The hosted class's tables. A change here needs a migration.

Times are seconds since 1970. A record is stored as the JSON that its file would hold.
"""

from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Generic, Literal, TypeVar

from sqlalchemy import (
    Dialect,
    Double,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from mlexam.classroom.review_marks import ReviewMark
from mlexam.classroom.store import Class
from mlexam.hosting.policy import Kind, Policy, Release
from mlexam.hosting.records import Beside, Marked, Told, Trial, Weights
from mlexam.practice.records import Scope
from mlexam.records import stored
from mlexam.records.base import Record
from mlexam.records.exam import Exam, Problem
from mlexam.records.students import Student
from mlexam.records.term import Standing

R = TypeVar("R", bound=Record)
Role = Literal["student", "assistant", "instructor"]
Act = Literal["draft", "try", "close", "give up"]

NEVER_REUSED = {"sqlite_autoincrement": True}  # an old address must not come to name a new row


def storable(text: str) -> str:
    """PostgreSQL's text cannot hold a NUL."""
    return text.replace("\0", "\ufffd")


class Words(TypeDecorator[str]):
    impl, cache_ok = Text, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class Points(TypeDecorator[Fraction]):
    impl, cache_ok = Text, True

    def process_bind_param(self, value: Fraction | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Fraction | None:
        return None if value is None else Fraction(value)


class Stored(TypeDecorator[R], Generic[R]):
    impl, cache_ok = Text, True

    def __init__(self, record: type[R]) -> None:
        super().__init__()
        self.record = record

    def process_bind_param(self, value: R | None, dialect: Dialect) -> str | None:
        return None if value is None else stored.as_json(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> R | None:
        return None if value is None else stored.from_json(value, self.record)


class Table(DeclarativeBase):
    # Constraints are named, so that a migration can change them.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Words,
        float: Double,
        Fraction: Points,
        **dict.fromkeys((Role, Act, Kind, Release, Standing), Words),
    }


def within(table: str, **more: Any) -> Any:
    """The id of the row that this one belongs to, and goes with."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **more)


class Person(Table):
    """Someone who can sign in. One who `makes_courses` was given their link by the operator.

    `link` is the hash of their link's secret. Their sessions last until their `stamp` changes.
    """

    __tablename__, __table_args__ = "person", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    makes_courses: Mapped[bool] = mapped_column(default=False)
    link: Mapped[str | None] = mapped_column(unique=True)
    stamp: Mapped[str]


class Course(Table):
    """`practice` has the topics that its students practise, or is None if they do not."""

    __tablename__, __table_args__ = "course", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    zone: Mapped[str]
    practice: Mapped[Scope | None] = mapped_column(Stored(Scope))
    weights: Mapped[Weights] = mapped_column(Stored(Weights), default=Weights())
    is_demo: Mapped[bool] = mapped_column(default=False)


class Member(Table):
    """A person in a course. `key` is the id in their `details`, in lower case.

    extra_time  the percentage that is added to each of their exams
    is_active   false once they have left, when their work is kept and counts for nothing
    mail        "wanted" while their link waits to be sent, then "sent" or why it was not
    """

    __tablename__ = "member"
    __table_args__ = (
        UniqueConstraint("course_id", "key"),
        UniqueConstraint("person_id", "course_id"),
        NEVER_REUSED,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = within("course")
    person_id: Mapped[int] = within("person")
    role: Mapped[Role]
    key: Mapped[str]
    details: Mapped[Student] = mapped_column(Stored(Student))
    extra_time: Mapped[int] = mapped_column(default=0)
    is_active: Mapped[bool] = mapped_column(default=True)
    mail: Mapped[str] = mapped_column(default="", index=True)

    course: Mapped[Course] = relationship()
    person: Mapped[Person] = relationship()

    @property
    def name(self) -> str:
        return self.details.name or self.details.id


class Assignment(Table):
    """`group` has its blueprint, and all else that its sheets are drawn from.

    sample        a sheet that is nobody's, with these `minutes` and `points`, once it has problems
    wants_sheets  some student may have none yet
    fault         why sheets could not be drawn
    version       counts the changes that bear on everyone's marks, which are `is_stale` till then
    trial         decisions whose marks someone is waiting to see
    """

    __tablename__, __table_args__ = "assignment", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = within("course", index=True)
    kind: Mapped[Kind]
    title: Mapped[str]
    policy: Mapped[Policy] = mapped_column(Stored(Policy))
    group: Mapped[Class] = mapped_column("deal", Stored(Class), deferred=True)
    beside: Mapped[Beside] = mapped_column(Stored(Beside), default=Beside(), deferred=True)
    has_banks: Mapped[bool] = mapped_column(default=False)
    sample: Mapped[Exam | None] = mapped_column(Stored(Exam), deferred=True)
    minutes: Mapped[int] = mapped_column(default=0)
    points: Mapped[Fraction] = mapped_column(default=Fraction(0))
    is_published: Mapped[bool] = mapped_column(default=False)
    release: Mapped[Release] = mapped_column("released", default="nothing")
    wants_sheets: Mapped[bool] = mapped_column(default=False)
    fault: Mapped[str] = mapped_column(default="")
    version: Mapped[int] = mapped_column(default=0)
    is_stale: Mapped[bool] = mapped_column(default=False)
    trial: Mapped[Trial | None] = mapped_column(Stored(Trial), deferred=True)

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)

    @property
    def limit(self) -> int:
        """An exam's minutes."""
        return self.policy.minutes or self.minutes


class Sitting(Table):
    """One person's sheet for an assignment. That of a member of staff `is_trial`.

    due, extra  their own due time, and the minutes that are added to their exam
    extra_percent  their `extra_time`, as it was when they finished
    until       a time to which their exam was opened again
    ends        when their time is up, as things stand. Soon after that, it `is_over`
    edits       counts the changes that bear on their marks, which are `is_stale` till then
    """

    __tablename__ = "sitting"
    __table_args__ = (
        UniqueConstraint("assignment_id", "member_id"),
        Index(None, "is_over", "ends"),
        NEVER_REUSED,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = within("assignment")
    member_id: Mapped[int] = within("member", index=True)
    is_trial: Mapped[bool] = mapped_column(default=False)
    code: Mapped[str]
    digest: Mapped[str]
    started: Mapped[float | None]
    handed_in: Mapped[float | None]
    due: Mapped[float | None]
    extra: Mapped[int] = mapped_column(default=0)
    extra_percent: Mapped[int] = mapped_column(default=0)
    until: Mapped[float | None]
    is_excused: Mapped[bool] = mapped_column(default=False)
    ends: Mapped[float]
    is_over: Mapped[bool] = mapped_column(default=False)
    edits: Mapped[int] = mapped_column(default=0)
    is_stale: Mapped[bool] = mapped_column(default=False, index=True)

    assignment: Mapped[Assignment] = relationship()
    member: Mapped[Member] = relationship()
    drawn: Mapped["Drawn"] = relationship(passive_deletes=True, cascade="all")
    mark: Mapped["Mark | None"] = relationship(passive_deletes=True, cascade="all")

    @cached_property  # or taking its lock would have it read again
    def sheet(self) -> Exam:
        return self.drawn.exam


class Drawn(Table):
    """A sitting's sheet. It is apart because it is large, and never changes."""

    __tablename__ = "drawn"

    sitting_id: Mapped[int] = within("sitting", primary_key=True)
    exam: Mapped[Exam] = mapped_column(Stored(Exam))


class Redrawn(Table):
    """Fresh numbers for the problem with this `number`. The sheet's own are draw 0."""

    __tablename__ = "redrawn"

    sitting_id: Mapped[int] = within("sitting", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    draw: Mapped[int] = mapped_column(primary_key=True)
    problem: Mapped[Problem] = mapped_column(Stored(Problem))


class Response(Table):
    """Something that a student did to a part. These are added to, and never changed.

    A `draft` is what stood in its box. In homework, a `try` was checked and they were `told` its
    mark. A `close` follows a right or a last try, and to `give up` ends its tries for good. It
    arrived `at` a time on the server's clock. `typed_at` is the browser's word, which only puts
    drafts in order.
    """

    __tablename__ = "response"
    __table_args__ = (Index(None, "sitting_id", "part", "id"), NEVER_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    sitting_id: Mapped[int] = within("sitting")
    part: Mapped[str]
    draw: Mapped[int] = mapped_column(default=0)
    act: Mapped[Act]
    text: Mapped[str]
    at: Mapped[float]
    typed_at: Mapped[float]
    told: Mapped[Told | None] = mapped_column(Stored(Told))


class Decided(Table):
    """An entry of the overrides, with its `key` and its `value` as JSON.

    One about a single student has their sitting, and was `made_on` that many of its edits.
    """

    __tablename__, __table_args__ = "decided", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = within("assignment", index=True)
    sitting_id: Mapped[int | None] = within("sitting", index=True)
    key: Mapped[str]
    value: Mapped[str]
    made_on: Mapped[int]
    author: Mapped[str]
    at: Mapped[float]
    undone_by: Mapped[str | None]
    undone_at: Mapped[float | None]


class WrittenMark(Table):
    __tablename__, __table_args__ = "written_mark", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    sitting_id: Mapped[int] = within("sitting", index=True)
    record: Mapped[ReviewMark] = mapped_column(Stored(ReviewMark))


class Working(Table):
    """A sitting as it was marked on a `basis`, which is a hash of all that went into that."""

    __tablename__ = "working"

    sitting_id: Mapped[int] = within("sitting", primary_key=True)
    basis: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[float]
    record: Mapped[Marked] = mapped_column(Stored(Marked))


class Mark(Table):
    """The marks that count, since the time `at`. Without a `score`, nothing was handed in."""

    __tablename__ = "mark"

    sitting_id: Mapped[int] = within("sitting", primary_key=True)
    basis: Mapped[str]
    at: Mapped[float]
    standing: Mapped[Standing]
    score: Mapped[Fraction | None]
    most: Mapped[Fraction]
    record: Mapped[Marked] = mapped_column(Stored(Marked), deferred=True)


class Appeal(Table):
    """A student's request that a part be looked at again."""

    __tablename__, __table_args__ = "appeal", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    sitting_id: Mapped[int] = within("sitting", index=True)
    part: Mapped[str]
    text: Mapped[str]
    at: Mapped[float]
    reply: Mapped[str] = mapped_column(default="")
    replied_by: Mapped[str] = mapped_column(default="")
    replied_at: Mapped[float | None]

    sitting: Mapped[Sitting] = relationship()
