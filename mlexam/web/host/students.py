"""Each student's progress on an assignment, their answers as they stand, and their own times."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply
from sqlalchemy import select

from mlexam.errors import InputError
from mlexam.exam.blueprint import MAX_MINUTES
from mlexam.hosting import assignments, dealing, homework, progress, sittings
from mlexam.hosting.tables import Mark, Sitting
from mlexam.web.frame import go_to
from mlexam.web.host.access import ID, assignment, db, member_with, needs
from mlexam.web.host.policy import time_in
from mlexam.web.host.screens import explaining, staff_page, whole_number
from mlexam.web.review.shell import Area, say

ONE = f"/students/<{ID}:id>"

routes = Blueprint("sittings", __name__)


@routes.get("/students")
@needs("assistant")
def index() -> Reply:
    this, now = assignment(), db().now()
    parts = len(dict(this.sample.parts())) if this.sample else 0
    done = progress.parts_done(db(), this)
    marks = db().scalars(select(Mark).join(Sitting).where(Sitting.assignment_id == this.id))
    mark_of = {mark.sitting_id: mark for mark in marks}
    rows = [
        (one, progress.stage(one, now, done[one.id], parts), done[one.id], mark_of.get(one.id))
        for one in assignments.class_of(db(), this)
    ]
    return staff_page("students", rows=rows, parts=parts, extra_minutes=sittings.extra_minutes)


@routes.get(ONE)
@needs("assistant")
def show(id: int) -> Reply:
    sitting = _sitting(id)
    return staff_page(
        "sitting",
        sitting=sitting,
        window=sittings.window(sitting),
        stage=progress.stages(db(), assignment(), [sitting])[0],
        problems=homework.state(db(), sitting, until=sittings.last_moment(sitting)),
        too_late=sittings.too_late(db(), sitting),
        last_moment=sittings.last_moment(sitting),
    )


@routes.post(ONE)
@needs("instructor")
def allow(id: int) -> Reply:
    sitting = _sitting(id)
    with explaining():
        due = time_in("due", "Their due time", sitting.due) if request.form["due"] else None
        if due is not None and due <= assignment().policy.opens:
            raise InputError("Their due time is before the assignment opens.")
        extra = whole_number("extra", "Extra minutes", 0, MAX_MINUTES, default=0)
        sittings.allow(db(), sitting, due, extra, "excused" in request.form)
        say("Saved.")
    return go_to(".show", id=id)


@routes.post(f"{ONE}/reopen")
@needs("instructor")
def reopen(id: int) -> Reply:
    sitting = _sitting(id)
    with explaining():
        if assignment().kind != "exam" or sitting.started is None:
            raise InputError("Only an exam that was started can be reopened. Move their due time.")
        sittings.reopen(db(), sitting, whole_number("minutes", "Minutes", 1, MAX_MINUTES))
        say("They can go on with it now.")
    return go_to(".show", id=id)


def _sitting(id: int) -> Sitting:
    one = member_with(id)
    if not (assignment().is_published and one.role == "student" and one.is_active):
        abort(404)
    return dealing.sitting_of(db(), assignment(), one)


area = Area("Students", routes, lambda: 0 if assignment().is_published else None)
