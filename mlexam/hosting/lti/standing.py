"""How things stand between a course and its LMS, for the instructor and for a person's own data."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import func, select

from mlexam.hosting import courses
from mlexam.hosting.database import Db
from mlexam.hosting.lti import scores
from mlexam.hosting.lti.tables import Column, Context, Identity, Placement, Sent
from mlexam.hosting.policy import utc
from mlexam.hosting.tables import Assignment, Mark, Member, Sitting


class Delivery(NamedTuple):
    """An assignment's marks. `faults` has the names of the students whom each one holds up."""

    assignment: Assignment
    is_placed: bool
    sent: int
    owed: int
    not_final: int
    faults: dict[str, list[str]]


def deliveries(db: Db, context: Context) -> list[Delivery]:
    own = Context.id == context.id
    owed: dict[int, int] = defaultdict(int)
    faults: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    query = scores.owed(Assignment.id, Member.details, Sent.fault, Column.fault).where(own)
    for id, details, theirs, general in db.execute(query.order_by(Member.key)):
        owed[id] += 1
        if fault := theirs or general:
            faults[id][fault].append(details.name or details.id)
    counts = select(Sitting.assignment_id, func.count()).join(Sent).join(Identity).join(Context)
    sent = db.pairs(counts.where(own, Sent.share != "").group_by(Sitting.assignment_id))
    urls = db.pairs(select(Column.assignment_id, Column.url).join(Context).where(own))
    counts = select(Sitting.assignment_id, func.count()).join(Mark).join(Member)
    theirs = Member.course_id == context.course_id, Member.is_active, ~Sitting.is_excused
    held = db.pairs(counts.where(*theirs, ~scores.IS_FINAL).group_by(Sitting.assignment_id))
    published = {one.id: one for one in courses.assignments(db, context.course) if one.is_published}
    return [
        Delivery(one, bool(urls.get(id)), sent.get(id, 0), owed[id], held.get(id, 0), faults[id])
        for id, one in published.items()
    ]


def lost_links(db: Db, context: Context) -> list[Placement]:
    lost = Placement.context_id == context.id, Placement.assignment_id.is_(None)
    return list(db.scalars(select(Placement).where(*lost).order_by(Placement.id)))


def unknown_students(db: Db, context: Context) -> list[Member]:
    """Those for whom the LMS has named no account, whose marks cannot be sent."""
    known = {*db.scalars(select(Identity.member_id).where(Identity.context_id == context.id))}
    return [one for one in courses.students(db, context.course) if one.id not in known]


def troubles(db: Db, context: Context) -> list[str]:
    """What waits for the instructor, in a few words each."""
    stuck = (Sent.fault != "") | (Column.fault != "")
    unsettled = Identity.context_id == context.id, Identity.member_id.is_(None)
    counts = {
        "Marks that could not be sent": scores.owed(func.count()).where(
            Context.id == context.id, stuck
        ),
        "Students who cannot get in until you say who they are": select(func.count()).where(
            *unsettled
        ),
    }
    found = {words: db.scalar(query) for words, query in counts.items()}
    found["Links that lead to no assignment"] = len(lost_links(db, context))
    unread = ["The roster could not be read."] * bool(context.fault)
    return [f"{words}: {count}." for words, count in found.items() if count] + unread


def personal(db: Db, member: Member) -> dict[str, Any] | None:
    query = select(Identity, Context).join(Context).where(Identity.member_id == member.id)
    if not (row := db.execute(query).first()):
        return None
    one, context = row
    marks = select(Assignment.title, Sent).select_from(Sent).join(Sitting).join(Assignment)
    return {
        "issuer": context.issuer,
        "course": context.name,
        "user_id": one.subject,
        "details": one.details,
        "last_vouched_for": utc(one.seen),
        "marks": [
            {"title": title, "share": sent.share, "sent": utc(sent.stamp), "fault": sent.fault}
            for title, sent in db.execute(marks.where(Sent.identity_id == one.id))
        ],
    }
