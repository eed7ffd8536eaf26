"""A course's own page, for a student and for staff, and its settings."""

import re
from fractions import Fraction

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply
from sqlalchemy import func, select

from mlexam.errors import InputError
from mlexam.hosting import (
    accounts,
    assignments,
    copying,
    courses,
    gradebook,
    policy,
    progress,
    sittings,
)
from mlexam.hosting.policy import Kind
from mlexam.hosting.records import Weights
from mlexam.hosting.tables import Assignment, Member, Sitting
from mlexam.practice import scopes
from mlexam.practice.records import Scope
from mlexam.records.topics import STANDARD
from mlexam.web.frame import go_to
from mlexam.web.host.access import course, db, member, needs, person, visit
from mlexam.web.host.screens import explaining, first_day, page, whole_number
from mlexam.web.picking import choices, picked
from mlexam.web.review.shell import say

KINDS: dict[str, Kind] = {"homework": "homework", "exam": "exam"}
MAX_GRADES = 30

routes = Blueprint("courses", __name__)


@routes.get("/")
@needs("member")
def show() -> Reply:
    listed = courses.assignments(db(), course())
    if not visit().may("assistant"):
        return page("due", rows=[_due(one) for one in listed if one.is_published])
    query = select(Sitting.assignment_id, func.count(Sitting.started)).join(Member)
    own = Member.course_id == course().id, Member.is_active, ~Sitting.is_trial
    started = db().pairs(query.where(*own).group_by(Sitting.assignment_id))
    return page(
        "course",
        assignments=listed,
        started=started,
        students=courses.size(db(), course()),
    )


@routes.post("/assignments")
@needs("instructor")
def make_assignment() -> Reply:
    kind = KINDS.get(request.form["kind"]) or abort(400)
    with explaining():
        made = assignments.make(db(), course(), kind, request.form["title"])
        return go_to("overview", assignment_id=made.id)
    return go_to(".show")


@routes.get("/settings")
@needs("instructor")
def settings() -> Reply:
    weights = course().weights
    grades = ", ".join(f"{name} {float(least):g}" for name, least in weights.grades.items())
    typed = {"title": course().title, "zone": course().zone, "grades": grades}
    typed |= {name: getattr(weights, name) for name in ("homework", "exams", "drop_lowest")}
    return _settings(typed | {"practice": course().practice}, course().practice or Scope(STANDARD))


@routes.post("/settings")
@needs("instructor")
def save_settings() -> Reply:
    form = request.form
    with explaining():
        title, zone = accounts.one_line(form["title"], "A title"), courses.zone_named(form["zone"])
        scopes.blueprint(scope := picked(form))  # which refuses a topic that is unknown
        weights = _weights()
        with db().writing(course()):
            course().title, course().zone, course().weights = title, zone, weights
            course().practice = scope if "practice" in form else None
        say("Saved.")
        return go_to(".settings")
    return _settings(form, picked(form)), 400


@routes.post("/copy")
@needs("maker")
def copy() -> Reply:
    with explaining():
        made = copying.copy_course(db(), course(), person(), request.form["title"], first_day())
        say("This is the copy. Its assignments are drafts.")
        return go_to(".show", course_id=made.id)
    return go_to(".settings")


@routes.post("/delete")
@needs("instructor")
def delete() -> Reply:
    if request.form["title"].strip() != course().title:
        say("Nothing was deleted. Type the course's title exactly.", "warning")
        return go_to(".settings")
    courses.delete(db(), course())
    visit().course = None
    return go_to("entrance.home")


def _settings(typed: object, scope: Scope) -> str:
    return page("settings", typed=typed, zones=courses.zones(), scope=scope, **choices())


def _weights() -> Weights:
    weights = Weights(
        whole_number("homework", "The weight of homework", 0, 1000),
        whole_number("exams", "The weight of exams", 0, 1000),
        whole_number("drop_lowest", "The homework scores to leave out", 0, 100, default=0),
        _grades(request.form.get("grades", "")),
    )
    if not weights.homework + weights.exams:
        raise InputError("Give homework or exams some weight.")
    return weights


def _grades(text: str) -> dict[str, Fraction]:
    """
    >>> _grades("A 90; B+: 82.5%")
    {'A': Fraction(90, 1), 'B+': Fraction(165, 2)}
    """
    grades: dict[str, Fraction] = {}
    for piece in filter(str.strip, re.split(r"[,;\n]", text[:2000])):
        found = re.fullmatch(r"(\S.{0,19}?)[\s:=]+(\d{1,3}(?:\.\d{1,4})?)\s*%?", piece.strip())
        if not found or Fraction(found[2]) > 100 or len(grades) == MAX_GRADES:
            raise InputError(
                f"Grades: {piece.strip()!r} is not a grade and a percentage, as A 90 is."
            )
        grades[found[1]] = Fraction(found[2])
    return grades


def _due(assignment: Assignment) -> dict[str, object]:
    """A row of a student's list. It has a score only once that is released."""
    own = Sitting.assignment_id == assignment.id, Sitting.member_id == member().id
    sitting, now = db().scalar(select(Sitting).where(*own)), db().now()
    usual = policy.window(assignment.kind, assignment.policy, assignment.policy.due)
    is_shown = sitting and assignments.shown_to(sitting, now) != "nothing"
    has_score = is_shown and gradebook.outcome(sitting).share is not None
    return {
        "assignment": assignment,
        "window": sittings.window(sitting) if sitting else usual,
        "stage": progress.stage(sitting, now) if sitting else "not started",
        "is_shown": is_shown,
        "mark": sitting.mark if sitting and has_score else None,
    }
