"""The class that the app has open."""

from flask import abort, current_app, g, request

from mlexam.api.desk import Desk
from mlexam.api.standing import Standing
from mlexam.classroom.scripts import Script
from mlexam.paper.handwriting import handwriting as from_pages
from mlexam.records.handwriting import Handwriting
from mlexam.web.review.shell import showing_warnings


def desk() -> Desk:
    opened: Desk = current_app.config["DESK"]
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
    """None unless their marks are from scanned pages."""
    paper = graded().papers.get(student)
    with showing_warnings():
        return from_pages(desk().store.root, paper, parts) if paper else None


def script() -> Script:
    """An id is in the query, since it may be anything, such as `..`."""
    return graded().scripts.get(request.args["student"]) or abort(404, "No student has that id.")
