"""Ties a course in the LMS to one of ours."""

from datetime import date

from sqlalchemy import ColumnElement, delete, select

from mlexam.errors import InputError
from mlexam.hosting import accounts, copying, courses
from mlexam.hosting.database import Db
from mlexam.hosting.lti import claims
from mlexam.hosting.lti.launching import Verified
from mlexam.hosting.lti.tables import Context, Identity
from mlexam.hosting.policy import DAY
from mlexam.hosting.tables import Course, Member, Person


def find(db: Db, came: Verified) -> Context | None:
    """By the context and not the deployment, which changes when the tool is installed again."""
    return db.scalar(select(Context).where(*_registration(came), Context.name == came.context.id))


def of_course(db: Db, course: Course) -> Context | None:
    return db.scalar(select(Context).where(Context.course_id == course.id))


def note(db: Db, context: Context, came: Verified) -> None:
    """Keep the addresses that a launch gives, and have a roster that is a day old read again."""
    grades, roster = came.launch.grades, came.launch.roster
    members = (roster and roster.context_memberships_url) or context.members_url
    columns = (grades and grades.lineitems) or context.columns_url
    is_old = bool(members) and (context.synced or 0) < db.now() - DAY
    now = members, columns, context.wants_sync or is_old
    if now != (context.members_url, context.columns_url, context.wants_sync):
        with db.writing(context):
            context.members_url, context.columns_url = members, columns
            context.wants_sync |= is_old


def taught(db: Db, came: Verified, person: Person | None) -> list[Course]:
    """Those that the launch's instructor has shown to be theirs, newest first.

    They are signed in as an instructor of it, or the LMS has vouched for them there.
    """
    same = select(Identity.member_id).join(Context).where(*_registration(came))
    proved = Member.id.in_(same.where(Identity.subject == came.launch.sub))
    own = proved | (Member.person_id == person.id) if person else proved
    query = select(Member.course_id).where(own, Member.role == "instructor", Member.is_active)
    return list(db.scalars(select(Course).where(Course.id.in_(query)).order_by(Course.id.desc())))


def make(db: Db, came: Verified, title: str, zone: str) -> Context:
    with db.writing():
        return _with_instructor(db, came, courses.make(db, _instructor(came), title, zone))


def copy(db: Db, came: Verified, course: Course, title: str, first_day: date) -> Context:
    with db.writing():
        made = copying.copy_course(db, course, _instructor(came), title, first_day)
        return _with_instructor(db, came, made)


def link(db: Db, came: Verified, course: Course) -> Context:
    """Its instructor's launches get a member of their own, which opens this course alone."""
    with db.writing(course):
        if find(db, came) or of_course(db, course):
            raise InputError("One of these two courses is linked already. Open it again.")
        context = Context(course=course, issuer=came.issuer, client_id=came.client_id)
        context.name, context.title = came.context.id, claims.words(came.context.title)
        db.add(context)
        db.flush()
    return context


def unlink(db: Db, context: Context) -> None:
    """Everyone stays in the course, with their work."""
    with db.writing(context.course):
        db.execute(delete(Context).where(Context.id == context.id))


def _registration(came: Verified) -> tuple[ColumnElement[bool], ...]:
    return Context.issuer == came.issuer, Context.client_id == came.client_id


def _instructor(came: Verified) -> Person:
    details = came.launch.user.details
    return accounts.new_person(details.name or details.id or accounts.FIRST)


def _with_instructor(db: Db, came: Verified, made: Course) -> Context:
    db.flush()
    context, user = link(db, came, made), came.launch.user
    one = Identity(context_id=context.id, subject=user.subject, is_staff=True, seen=db.now())
    (one.member,), one.details = courses.members(db, made), user.details
    db.add(one)
    return context
