"""What is kept about an LMS. A change here needs a migration."""

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from mlexam.hosting.tables import NEVER_REUSED, Course, Member, Stored, Table, within
from mlexam.records.students import Student

FIRST_WAIT, LONGEST_WAIT = 60, 6 * 3600  # seconds


class Retried:
    """A call to the LMS whose last `failures` in a row ended with this `fault`."""

    fault: Mapped[str] = mapped_column(default="")
    failures: Mapped[int] = mapped_column(default=0)
    retry_at: Mapped[float] = mapped_column(default=0)

    def failed(self, fault: str, now: float) -> None:
        self.retry_at = now + min(FIRST_WAIT * 2 ** min(self.failures, 20), LONGEST_WAIT)
        self.fault, self.failures = fault, self.failures + 1

    def clear(self) -> None:
        self.fault, self.failures, self.retry_at = "", 0, 0


class OwnKey(Table):
    """The newest signs. `retired` is when this one stopped."""

    __tablename__, __table_args__ = "lti_own_key", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    kid: Mapped[str]
    private: Mapped[str]
    retired: Mapped[float | None]


class KeySet(Table):
    """A platform's public keys as JSON, and when they were last `asked` for."""

    __tablename__, __table_args__ = "lti_key_set", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str] = mapped_column(unique=True)
    keys: Mapped[str]
    asked: Mapped[float]


class Ticket(Table):
    """A step of a launch, which the holder of a secret may take once. `digest` is its hash."""

    __tablename__ = "lti_ticket"

    digest: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    holds: Mapped[str]
    expires: Mapped[float] = mapped_column(index=True)
    member_id: Mapped[int | None] = within("member", index=True)


class Registration(Table):
    """An LMS's request to be told of us. Its `token` is kept only until the worker has used it."""

    __tablename__, __table_args__ = "lti_registration", NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str]
    token: Mapped[str]
    at: Mapped[float]
    client_id: Mapped[str] = mapped_column(default="")
    fault: Mapped[str] = mapped_column(default="")


class Context(Retried, Table):
    """The LMS's course that is one of ours. `name` is the LMS's id for it.

    Its roster is at `members_url`, and was last read when it was `synced`.
    """

    __tablename__ = "lti_context"
    __table_args__ = (UniqueConstraint("issuer", "client_id", "name"), NEVER_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = within("course", unique=True)
    issuer: Mapped[str]
    client_id: Mapped[str]
    name: Mapped[str]
    title: Mapped[str]
    members_url: Mapped[str] = mapped_column(default="")
    columns_url: Mapped[str] = mapped_column(default="")
    wants_sync: Mapped[bool] = mapped_column(default=False)
    synced: Mapped[float | None]

    course: Mapped[Course] = relationship()


class Identity(Table):
    """Someone in a context, as a student or as staff. With no member, they await the instructor.

    subject     the LMS's id for them, and `details` are what it said of them at first
    seen        when the LMS last vouched for them, to within a roster's reading
    is_listed   a roster has had them, as it never has an administrator who drops in
    is_dropped  the roster no longer has them, so they were taken to have left
    """

    __tablename__ = "lti_identity"
    __table_args__ = (UniqueConstraint("context_id", "subject", "is_staff"), NEVER_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    context_id: Mapped[int] = within("lti_context")
    subject: Mapped[str]
    is_staff: Mapped[bool]
    member_id: Mapped[int | None] = within("member", unique=True)
    details: Mapped[Student] = mapped_column(Stored(Student))
    seen: Mapped[float]
    is_listed: Mapped[bool] = mapped_column(default=False)
    is_dropped: Mapped[bool] = mapped_column(default=False)

    member: Mapped[Member | None] = relationship()


class Placement(Table):
    """A link in the LMS, by its id there. `tag` is the assignment that the link asks for."""

    __tablename__ = "lti_placement"
    __table_args__ = (UniqueConstraint("context_id", "name"), NEVER_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    context_id: Mapped[int] = within("lti_context")
    name: Mapped[str]
    title: Mapped[str]
    tag: Mapped[str]
    column_url: Mapped[str]
    assignment_id: Mapped[int | None] = mapped_column(
        ForeignKey("assignment.id", ondelete="SET NULL")
    )


class Column(Retried, Table):
    """Where an assignment's marks go in the LMS's gradebook. `url` is empty until that is known."""

    __tablename__ = "lti_column"

    assignment_id: Mapped[int] = within("assignment", primary_key=True)
    context_id: Mapped[int] = within("lti_context", index=True)
    url: Mapped[str] = mapped_column(default="")


class Sent(Retried, Table):
    """A sitting's mark in the LMS, which is up to date with the mark on this `basis`.

    `share` is what the LMS holds: empty for no mark, and None if a post got no answer.
    `stamp` is the time on the last post.
    """

    __tablename__ = "lti_sent"

    sitting_id: Mapped[int] = within("sitting", primary_key=True)
    identity_id: Mapped[int] = within("lti_identity", index=True)
    basis: Mapped[str] = mapped_column(default="")
    share: Mapped[str | None]
    stamp: Mapped[float] = mapped_column(default=0)
