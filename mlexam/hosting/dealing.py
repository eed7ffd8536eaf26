"""Draws each student's sheet for an assignment, once."""

import secrets
from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import bindparam, delete, exists, select

from mlexam.classroom.enrolling import draw_for
from mlexam.classroom.store import Sheet
from mlexam.errors import InputError, MlexamError, caught
from mlexam.hosting import assignments, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.policy import NEVER
from mlexam.hosting.tables import Assignment, Drawn, Member, Sitting
from mlexam.records import stored
from mlexam.records.exam import Exam
from mlexam.records.students import Student

BATCH = 10

_OWN = (
    select(Sitting, Drawn.exam)
    .join(Sitting.drawn)
    .where(Sitting.assignment_id == bindparam("assignment"))
    .where(Sitting.member_id == bindparam("member"))
)


def find(db: Db, assignment: Assignment, member: Member) -> Sitting | None:
    """With its sheet, which every page of it needs."""
    if not (row := db.execute(_OWN, {"assignment": assignment.id, "member": member.id}).first()):
        return None
    sitting, sheet = row
    sitting.sheet = sheet
    return sitting


def sitting_of(db: Db, assignment: Assignment, member: Member) -> Sitting:
    """It is drawn now if the worker has not come to it. Staff get a trial."""
    if not assignment.points:
        raise InputError("This assignment has no problems yet.")
    if not (found := find(db, assignment, member)):
        _draw(db, assignment, [member])
    if not (found := found or find(db, assignment, member)):
        raise InputError("This assignment has just been changed. Open it again.")
    return found


def end_trial(db: Db, assignment: Assignment, member: Member) -> None:
    own = Sitting.assignment_id == assignment.id, Sitting.member_id == member.id
    with db.writing(assignment):
        db.execute(delete(Sitting).where(*own, Sitting.is_trial))


def draw_some(db: Db, assignment: Assignment) -> None:
    """For the next few students who have no sheet. The assignment says when none is left."""
    fault = ""
    try:
        _draw(db, assignment, _without_sheets(db, assignment))
    except MlexamError as error:
        fault = str(error)
    with db.writing(assignment):
        assignment.fault = fault
        is_wanted = assignment.is_published and not fault
        assignment.wants_sheets = is_wanted and bool(_without_sheets(db, assignment))


def _without_sheets(db: Db, assignment: Assignment) -> Sequence[Member]:
    theirs = exists().where(Sitting.assignment_id == assignment.id, Sitting.member_id == Member.id)
    is_student = Member.course_id == assignment.course_id, Member.role == "student"
    query = select(Member).where(*is_student, Member.is_active, ~theirs)
    return db.scalars(query.order_by(Member.id).limit(BATCH)).all()


def _draw(db: Db, assignment: Assignment, members: Sequence[Member]) -> None:
    """The slow part is done first, with no lock."""
    group = assignment.group
    query = select(Sitting.code, Sitting.digest).where(Sitting.assignment_id == assignment.id)
    taken = tuple(Sheet(Student(""), *row) for row in db.execute(query))
    holders = [
        one.details if one.role == "student" else Student(f"trial {secrets.token_hex(8)}")
        for one in members
    ]
    with assignments.families_of(assignment), caught():  # its author saw them, with the sample
        drawn = list(draw_for(replace(group, sheets=taken), holders))
    with db.writing(assignment):
        if assignment.group != group:
            return
        again = select(Member).where(Member.id.in_([one.id for one in members]))
        present = set(db.scalars(again.execution_options(populate_existing=True)))
        for member, (sheet, key) in zip(members, drawn, strict=True):
            if member not in present:  # they were erased meanwhile
                continue
            is_trial = member.role != "student"
            if (is_trial or assignment.is_published) and not find(db, assignment, member):
                sitting = Sitting(assignment=assignment, member=member, is_trial=is_trial)
                sitting.code, sitting.digest = sheet.code, sheet.digest
                sitting.drawn = Drawn(exam=stored.from_json(key.decode(), Exam))
                sitting.ends, sitting.extra, sitting.edits, sitting.is_over = NEVER, 0, 0, False
                sitting.extra_percent = member.extra_time
                sittings.retime(db, sitting)
                sittings.changed(sitting)
                db.add(sitting)
