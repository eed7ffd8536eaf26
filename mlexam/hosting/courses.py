"""Courses, and who is in them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from zoneinfo import available_timezones

from msgspec.structs import asdict, replace
from sqlalchemy import func, select
from sqlalchemy.orm import joinedload

from mlexam.classroom.enrolling import check_newcomers
from mlexam.errors import InputError, unknown
from mlexam.hosting import accounts, history, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.tables import Assignment, Course, Member, Person, Role, Sitting
from mlexam.practice.records import Scope
from mlexam.records.students import Student
from mlexam.records.topics import STANDARD

MAX_EXTRA_TIME = 500  # per cent


class Enrolled(NamedTuple):
    added: list[Member]
    changed: int


@cache
def zones() -> list[str]:
    return sorted(available_timezones())


def zone_named(name: str) -> str:
    wanted = name.strip().replace(" ", "_").casefold()
    if found := next((zone for zone in zones() if zone.casefold() == wanted), None):
        return found
    cause = unknown("time zone", name, zones()).partition(" Choose")[0]
    raise InputError(f"{cause} It is a name such as Europe/London.")


def make(db: Db, person: Person, title: str, zone: str) -> Course:
    """The person is its instructor."""
    title, zone = accounts.one_line(title, "A title"), zone_named(zone)
    course = Course(title=title, zone=zone, practice=Scope(STANDARD))
    with db.writing():
        join(db, course, person, "instructor", Student(person.name, person.name))
    return course


def join(db: Db, course: Course, person: Person, role: Role, details: Student) -> Member:
    """Staff are not on the roster, so their keys are kept apart from the students'."""
    key = details.id.casefold() if role == "student" else f"\n{person.stamp}"
    db.add(member := Member(course=course, person=person, role=role, key=key, details=details))
    return member


def members(db: Db, course: Course) -> list[Member]:
    """By name, with those who have left."""
    query = select(Member).where(Member.course_id == course.id).options(joinedload(Member.person))
    return sorted(db.scalars(query), key=lambda member: (member.name.casefold(), member.key))


def students(db: Db, course: Course) -> list[Member]:
    return [one for one in members(db, course) if one.role == "student" and one.is_active]


def size(db: Db, course: Course) -> int:
    """How many `students` it has."""
    own = Member.course_id == course.id, Member.role == "student", Member.is_active
    return db.scalar(select(func.count()).where(*own)) or 0


def assignments(db: Db, course: Course) -> list[Assignment]:
    """In the order in which they are due."""
    found = db.scalars(select(Assignment).where(Assignment.course_id == course.id))
    return sorted(found, key=lambda one: (one.policy.due, one.id))


def enrol(db: Db, course: Course, listed: Sequence[Student], is_whole: bool = True) -> Enrolled:
    """Add the new students, and update the others' details. Nothing is removed.

    If the list `is_whole`, there is a warning of those who are no longer on it.
    """
    with db.writing(course):
        known = {one.key: one for one in members(db, course) if one.role == "student"}
        given = {student.id.casefold(): student for student in listed}
        new = [student for key, student in given.items() if key not in known]
        absent = [one for key, one in known.items() if key not in given]
        missed = [one.details for one in absent if one.is_active and is_whole]
        check_newcomers(new, [one.details for one in absent], len(known), missed)
        changed = 0
        for member in (known[key] for key in known.keys() & given.keys()):
            filled = {name: text for name, text in asdict(given[member.key]).items() if text}
            details = replace(member.details, **filled | {"id": member.details.id})
            changed += details != member.details
            member.details = details
            member.person.name = member.name
        added = [join(db, course, accounts.new_person(s.name or s.id), "student", s) for s in new]
        if added:
            roster_changed(db, course)
    return Enrolled(added, changed)


def add_staff(db: Db, course: Course, name: str, email: str, role: Role) -> Member:
    """They are a new person, whose link opens this course alone."""
    name, email = _name_and_address(name, email)
    with db.writing(course):
        return join(db, course, accounts.new_person(name), role, Student(name, name, email))


def is_ours(db: Db, member: Member) -> bool:
    """Whether the course may hand out their link, which must then open nothing else."""
    count = db.scalar(select(func.count()).where(Member.person_id == member.person_id))
    return count == 1 and not member.person.makes_courses


def new_links(db: Db, some: Sequence[Member]) -> dict[Member, str]:
    with db.writing():
        return {one: accounts.new_link(one.person) for one in some if is_ours(db, one)}


def revoke(db: Db, member: Member) -> None:
    with db.writing():
        if is_ours(db, member):
            accounts.revoke(member.person)


def set_active(db: Db, member: Member, is_active: bool) -> None:
    """Someone who has left cannot open the course, and is in no results. Their work is kept."""
    with db.writing(member.course, member):
        _keep_an_instructor(db, member)
        member.is_active = is_active
        roster_changed(db, member.course)


def amend(db: Db, member: Member, name: str, email: str, extra_time: int) -> None:
    """The extra time is on each exam that they have not yet finished."""
    name, email = _name_and_address(name, email)
    with db.writing(member.course, *assignments(db, member.course), member):
        member.details = replace(member.details, name=name, email=email)
        member.extra_time = extra_time
        if is_ours(db, member):
            member.person.name = name
        theirs = select(Sitting).where(Sitting.member_id == member.id, ~Sitting.is_over)
        for sitting in db.scalars(theirs).all():
            with db.writing(sitting):
                sitting.extra_percent = extra_time
                sittings.retime(db, sitting)


def erase(db: Db, member: Member) -> None:
    """Delete them from the course, with all their work and marks."""
    with db.writing(member.course, member):
        _keep_an_instructor(db, member)
        roster_changed(db, member.course)
        _delete(db, member)


def delete(db: Db, course: Course) -> None:
    with db.writing(course, *assignments(db, course)):
        for member in members(db, course):
            _delete(db, member)
        db.flush()
        db.delete(course)


def _name_and_address(name: str, email: str) -> tuple[str, str]:
    name = accounts.one_line(name, "A name")
    return name, email.strip() and accounts.one_line(email, "An address")


def _delete(db: Db, member: Member) -> None:
    history.erase(db, member)
    person = member.person if is_ours(db, member) else None
    db.delete(member)
    if person:
        db.delete(person)


def _keep_an_instructor(db: Db, member: Member) -> None:
    teaching = [m for m in members(db, member.course) if m.role == "instructor" and m.is_active]
    if teaching == [member]:
        raise InputError("A course needs an instructor. Add another first.")


def roster_changed(db: Db, course: Course) -> None:
    for assignment in assignments(db, course):
        with db.writing(assignment):
            assignment.wants_sheets = assignment.is_stale = assignment.is_published
            assignment.version += 1
