"""A course's page about its LMS: the marks that have gone, the roster, and what is in doubt."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.errors import InputError
from mlexam.hosting import courses
from mlexam.hosting.lti import contexts, people, placing, scores, standing
from mlexam.hosting.lti.tables import Context
from mlexam.web.frame import go_to
from mlexam.web.host.access import ID, course, db, member_with, needs, visit
from mlexam.web.host.screens import explaining, page, whole_number
from mlexam.web.review.shell import say

MAX_SHOWN = 25  # of those who are in doubt, since each has a list of students

routes = Blueprint("lms", __name__)


@routes.get("/lms")
@needs("instructor")
def index() -> Reply:
    context = _context()
    waiting = people.waiting(db(), context)
    return page(
        "lti_course",
        context=context,
        deliveries=standing.deliveries(db(), context),
        waiting=waiting[:MAX_SHOWN],
        more=len(waiting[MAX_SHOWN:]),
        members={one.id: one for one in courses.members(db(), course())},
        unknown=standing.unknown_students(db(), context),
        lost=standing.lost_links(db(), context),
        assignments=courses.assignments(db(), course()),
    )


@routes.post("/lms/roster")
@needs("instructor")
def sync() -> Reply:
    people.ask_for_roster(db(), _context())
    return go_to(".index")


@routes.post("/lms/marks")
@needs("instructor")
def retry() -> Reply:
    scores.retry(db(), _context())
    say("They are being sent again. Reload in a moment.")
    return go_to(".index")


@routes.post(f"/lms/people/<{ID}:id>")
@needs("instructor")
def settle(id: int) -> Reply:
    with explaining():
        is_new = request.form["member"] == "new"
        member = None if is_new else member_with(whole_number("member", "Who", 1, 999_999_999))
        people.settle(db(), _context(), id, member)
        say("Saved. They can get in now.")
    return go_to(".index")


@routes.post(f"/lms/links/<{ID}:id>")
@needs("instructor")
def point(id: int) -> Reply:
    listed = {str(one.id): one for one in courses.assignments(db(), course())}
    with explaining():
        if (chosen := request.form["assignment"]) not in (*listed, "none"):
            raise InputError("Choose an assignment.")
        placing.point(db(), _context(), id, listed.get(chosen))
        say("Saved.")
    return go_to(".index")


@routes.post("/lms/unlink")
@needs("instructor")
def unlink() -> Reply:
    contexts.unlink(db(), _context())
    say("This course is no longer linked. To link it again, open it from the LMS in this browser.")
    return go_to("courses.show")


def _context() -> Context:
    return visit().lms or abort(404, "This course is not linked to an LMS.")
