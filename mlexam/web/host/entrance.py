"""Signing in and out, and the list of a person's courses."""

from flask import Blueprint, abort, request, session
from flask.typing import ResponseReturnValue as Reply
from sqlalchemy import select

from mlexam.hosting import accounts, courses
from mlexam.hosting.tables import Course, Member, Person
from mlexam.web.frame import go_to
from mlexam.web.host import access
from mlexam.web.host.access import db, needs
from mlexam.web.host.screens import explaining, page

routes = Blueprint("entrance", __name__)


@routes.get("/healthz")
@needs("anyone")
def health() -> Reply:
    db().scalar(select(Course.id).limit(1))
    return "ok\n", {"Content-Type": "text/plain"}


@routes.get("/")
@needs("anyone")
def home() -> Reply:
    if not (person := access.signed_in()):
        return page("signed_out")
    access.visit().person = person
    own = select(Member).where(Member.person_id == person.id, Member.is_active)
    members = db().scalars(own.order_by(Member.course_id.desc())).all()
    if len(members) == 1 and not person.makes_courses:
        return go_to("courses.show", course_id=members[0].course_id)
    return page("courses", members=members, zones=courses.zones())


@routes.post("/courses")
@needs("maker")
def make_course() -> Reply:
    with explaining():
        made = courses.make(db(), access.person(), request.form["title"], request.form["zone"])
        return go_to("courses.show", course_id=made.id)
    return go_to(".home")


@routes.get(f"{accounts.JOIN}<secret>")
@needs("anyone")
def welcome(secret: str) -> Reply:
    """Nothing changes until the button is pressed, since mail scanners open links."""
    return page("welcome", name=_holder(secret).name)


@routes.post(f"{accounts.JOIN}<secret>")
@needs("anyone")
def join(secret: str) -> Reply:
    access.sign_in(_holder(secret))
    return go_to(".home")


@routes.post("/sign-out")
@needs("anyone")
def sign_out() -> Reply:
    session.clear()
    return go_to(".home")


def _holder(secret: str) -> Person:
    cause = "This link has been revoked or replaced, or is not whole. Ask for a new one."
    return accounts.holder(db(), secret) or abort(410, cause)
