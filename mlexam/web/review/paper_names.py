"""Whose the unnamed scripts are."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.classroom.store import Class
from mlexam.errors import InputError
from mlexam.paper import deciding
from mlexam.web.frame import go_to
from mlexam.web.review import paper
from mlexam.web.review.shell import Area, say

routes = Blueprint("names", __name__)


@routes.get("/names")
def index() -> Reply:
    """With `all`, those that have been matched too."""
    state, shows_all = paper.state(), "all" in request.args
    matched = [script for key, script in state.scripts.items() if not state.owners[key].doubt]
    return paper.page(
        "names",
        scripts=matched if shows_all else state.unnamed(),
        shows_all=shows_all,
        matched=len(matched),
        absent=deciding.without_script(_group(), state),
        suggested=deciding.suggested,
    )


@routes.post("/names")
def name() -> Reply:
    typed = request.form.get("chosen") or request.form.get("student", "")
    try:
        paper.record(deciding.named(_group(), paper.script_in_form(), typed))
    except InputError as error:
        say(str(error), "warning")
    return go_to(".index")


def _group() -> Class:
    return paper.opened().scans.folder.group or abort(404)


area = Area(
    "Names",
    routes,
    paper.count(lambda state: len(state.unnamed())),
    "Say whose each unnamed script is.",
)
