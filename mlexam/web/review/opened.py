"""The class that the app has open."""

from flask import abort, current_app, g, request

from mlexam.api.reviewing import Review, Standing
from mlexam.classroom.scripts import Script
from mlexam.records.handwriting import Handwriting
from mlexam.web.review.shell import showing_warnings


def desk() -> Review:
    opened: Review = current_app.config["OPEN_REVIEW"]()
    return opened


def standing() -> Standing | None:
    """As it was when this request first asked. None until the class has been graded."""
    if "standing" not in g:
        g.standing = desk().standing()
    found: Standing | None = g.standing
    return found


def graded() -> Standing:
    return standing() or desk().graded()


def handwriting(student: str, *parts: str) -> Handwriting | None:
    with showing_warnings():
        return desk().handwriting(graded(), student, *parts)


def script() -> Script:
    """An id is in the query, since it may be anything, such as `..`."""
    return graded().scripts.get(request.args["student"]) or abort(404, "No student has that id.")
