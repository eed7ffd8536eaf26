"""Joins the people of an LMS's course to the members of ours, at a launch and from its roster."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace
from sqlalchemy import delete, select
from sqlalchemy.orm import joinedload

from mlexam.classroom.enrolling import check_newcomers
from mlexam.errors import InputError
from mlexam.hosting import accounts, courses
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import matching, services
from mlexam.hosting.lti.claims import Listed, User
from mlexam.hosting.lti.tables import Context, Identity
from mlexam.hosting.tables import Member
from mlexam.records.students import Student

MEMBERS = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MAX_LISTED = 20_000
READING = 600  # seconds, within which a roster has been read or given up


class _Page(msgspec.Struct):
    members: list[Listed]


def admit(db: Db, context: Context, user: User) -> Member:
    """The member that a launch is for, who has the LMS's role and is in no other course."""
    assert user.role
    own = Identity.subject == user.subject, Identity.is_staff == (user.role != "student")
    query = select(Identity).where(Identity.context_id == context.id, *own)
    one = db.scalar(query)
    is_settled = one and one.member and one.member.role == user.role and not one.is_dropped
    if not (one and is_settled) or context.wants_sync:  # a roster being read may lack them
        with db.writing(context.course, context):
            one = db.scalar(query.execution_options(populate_existing=True))
            one = one or _identity(db, context, user)
            if one.is_staff and not one.member:
                name = user.details.name or user.details.id or user.role.title()
                one.member = courses.add_staff(
                    db, context.course, name, user.details.email, user.role
                )
                context.wants_sync = bool(context.members_url)
            if _vouch(db, one, user):
                courses.roster_changed(db, context.course)
            if not one.member:
                one.details = user.details
                _match_waiting(db, context)
            db.flush()
    if not one.member:
        raise InputError(
            "It is not certain which student on this course's roster you are. Your instructor "
            "is being asked, on the course's LMS page. Tell them if you need to start soon."
        )
    if not (one.member.is_active and courses.is_ours(db, one.member)):
        raise InputError("You are no longer in this course here. Its instructor can put you back.")
    return one.member


def identities(db: Db, context: Context) -> list[Identity]:
    db.flush()
    query = select(Identity).where(Identity.context_id == context.id).order_by(Identity.id)
    query = query.options(joinedload(Identity.member)).execution_options(populate_existing=True)
    return list(db.scalars(query))


def waiting(db: Db, context: Context) -> list[tuple[Identity, matching.Match]]:
    """Those who are not yet a member, and who they may be."""
    known = identities(db, context)
    left = [one for one in known if not one.member]
    roster = {one.id: one.details for one in _students(db, context)} if left else {}
    taken = {one.member.id for one in known if one.member}
    return [*zip(left, matching.match([one.details for one in left], roster, taken), strict=True)]


def settle(db: Db, context: Context, id: int, member: Member | None) -> None:
    """The instructor's word on who someone is. With no member, they are a new student."""
    with db.writing(context.course):
        known = identities(db, context)
        if not (one := next((one for one in known if one.id == id and not one.member), None)):
            raise InputError("That has been settled already.")
        if not member:
            return _enrol(db, context, [one])
        if member.role != "student":
            raise InputError("Choose a student.")
        for earlier in (other for other in known if other.member is member):
            courses.revoke(db, member)  # that account may be someone else's
            if earlier.is_dropped:
                courses.set_active(db, member, True)
            db.execute(delete(Identity).where(Identity.id == earlier.id))
        one.member = member
        return None


def ask_for_roster(db: Db, context: Context) -> None:
    with db.writing(context):
        context.wants_sync, context.retry_at = bool(context.members_url), 0


def due(db: Db) -> Iterable[int]:
    return db.scalars(select(Context.id).where(Context.wants_sync, Context.retry_at <= db.now()))


def sync(host: Host, db: Db, id: int) -> None:
    """Nothing changes unless the whole roster was read."""
    if not (context := db.get(Context, id)):
        return
    with db.writing(context):
        if not context.wants_sync or context.retry_at > (began := db.now()):
            return
        context.retry_at = began + READING  # which keeps other workers off
    try:
        users = _read(services.Service(host, db, context, services.ROSTER), context.members_url)
        with db.writing(context.course, context):
            _apply(db, context, users, began)
            context.clear()
            context.wants_sync, context.synced = False, db.now()
    except InputError as error:
        with db.writing(context):
            context.failed(str(error), db.now())


def _read(service: services.Service, url: str) -> list[User]:
    users: list[User] = []
    for page in service.pages(url, MEMBERS):
        users += (one.user for one in page.read(_Page).members)
        if len(users) > MAX_LISTED:
            raise InputError(f"The LMS lists more than the limit of {MAX_LISTED:,} people.")
    return [user for user in users if user.role]


def _apply(db: Db, context: Context, users: Sequence[User], began: float) -> None:
    """Staff join only by a launch. A list with no student is that of a course which has ended."""
    listed = {(user.subject, user.role != "student"): user for user in users}
    subjects = {user.subject for user in users}
    has_students = any(user.role == "student" for user in users)
    has_changed = False
    for one in identities(db, context):
        if user := listed.pop((one.subject, one.is_staff), None):
            one.is_listed = True
            if one.seen <= began:  # or a launch has said more since
                has_changed |= _vouch(db, one, user)
        elif has_students and one.seen < began and not one.is_dropped:
            if not one.member:
                db.delete(one)
            elif one.member.is_active and (
                one.is_listed or one.subject in subjects or not one.is_staff
            ):
                one.is_dropped, one.member.is_active, has_changed = True, False, True
    for user in listed.values():
        if user.role == "student":
            _identity(db, context, user).is_listed = True
    if has_changed:
        courses.roster_changed(db, context.course)
    _match_waiting(db, context)


def _identity(db: Db, context: Context, user: User) -> Identity:
    one = Identity(context_id=context.id, subject=user.subject, is_staff=user.role != "student")
    one.details, one.seen, one.is_dropped = user.details, db.now(), False
    db.add(one)
    return one


def _vouch(db: Db, one: Identity, user: User) -> bool:
    """Whether they have come back. Someone whom the instructor took out stays out."""
    is_back, one.is_dropped, one.seen = one.is_dropped, False, db.now()
    if one.member and user.role:
        one.member.role = user.role
        if is_back:
            one.member.is_active = True
    return is_back


def _match_waiting(db: Db, context: Context) -> None:
    sure = [(one, found.candidates) for one, found in waiting(db, context) if found.is_sure]
    for one, ids in sure:
        one.member = db.get(Member, ids[0]) if ids else None
    _enrol(db, context, [one for one, ids in sure if not ids])


def _enrol(db: Db, context: Context, new: Sequence[Identity]) -> None:
    if not new:
        return
    used = {one.key for one in _students(db, context)}
    check_newcomers([one.details for one in new], (), len(used), ())
    for one in new:
        choices = (one.details.id, one.subject, f"{one.subject} {accounts.new_secret()[:6]}")
        id = next(id for id in choices if id and id.casefold() not in used)
        used.add(id.casefold())
        details: Student = replace(one.details, id=id)
        person = accounts.new_person(details.name or id)
        one.member = courses.join(db, context.course, person, "student", details)
    courses.roster_changed(db, context.course)


def _students(db: Db, context: Context) -> list[Member]:
    return [one for one in courses.members(db, context.course) if one.role == "student"]
