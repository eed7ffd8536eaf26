"""Students' requests about their marks, and the replies."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.hosting import appeals
from mlexam.web.frame import go_to
from mlexam.web.host.access import ID, assignment, db, member, needs
from mlexam.web.host.screens import staff_page
from mlexam.web.review.opened import standing
from mlexam.web.review.shell import Area, say

routes = Blueprint("appeals", __name__)


@routes.get("/requests")
@needs("assistant")
def index() -> Reply:
    found = sorted(appeals.of_class(db(), assignment()), key=lambda one: bool(one.reply))
    now = standing()
    return staff_page("appeals", appeals=found, scripts=now.scripts if now else {})


@routes.post(f"/requests/<{ID}:id>")
@needs("assistant")
def reply(id: int) -> Reply:
    found = next((one for one in appeals.of_class(db(), assignment()) if one.id == id), None)
    appeals.reply(db(), found or abort(404), request.form["reply"], member().name)
    say("They can see your reply now.")
    return go_to(".index")


def _waiting() -> int | None:
    found = appeals.of_class(db(), assignment())
    return sum(not one.reply for one in found) if found else None


area = Area("Requests", routes, _waiting, "Reply to the students who asked about a mark.")
