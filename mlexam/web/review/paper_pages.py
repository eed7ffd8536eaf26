"""Pages that are unrecognised, repeated or missing."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.paper import deciding
from mlexam.paper.scans import State
from mlexam.records.scans import Lost, Placed
from mlexam.web.frame import go_to
from mlexam.web.review import paper
from mlexam.web.review.shell import Area, say

MAX_SHOWN = 20  # of the unrecognised pages, each of which has a menu of the whole class

routes = Blueprint("pages", __name__)


@routes.get("/pages")
def index() -> Reply:
    state, folder = paper.state(), paper.opened().scans.folder
    strays = [(page, *deciding.likely_place(state, page)) for page in state.strays[:MAX_SHOWN]]
    used = {script.code for script in state.scripts.values() if not script.is_shared}
    new = {sheet.code: str(sheet.student) for sheet in folder.sheets() if sheet.code not in used}
    if not (folder.group or state.scripts):
        new = {folder.first_code: "your exam"}
    absent = deciding.without_script(folder.group, state) if folder.group else []
    return paper.page("pages", strays=strays, new=new, absent=absent, is_class=bool(folder.group))


@routes.post("/pages/<key>")
def place(key: str) -> Reply:
    """With no `number`, it is an extra page of that script."""
    scans, page = paper.opened().scans, paper.page_with(key)
    page = paper.page_with(page.origin) if page.origin else page
    if "aside" in request.form:
        paper.record(Placed(key))
    elif not page.has_picture:
        paper.gone()
    elif request.form["token"] not in (step.token for step in paper.state().steps):
        where, number = request.form.get("where", ""), request.form.get("number", type=int)
        placed = deciding.placed(scans.folder, paper.state(), page, where, number)
        paper.record(placed)
        if placed.reading and paper.page_with(placed.reading).fault:
            say("It could not be lined up with that page. Undo this, or read its boxes.", "warning")
    return go_to(".index")


@routes.post("/pages")
def lose() -> Reply:
    script = paper.script_in_form()
    for number in set(script.missing) & set(request.form.getlist("number", type=int)):
        paper.record(Lost(script.key, number))
    return go_to(".index")


area = Area(
    "Pages",
    routes,
    paper.count(State.unsettled_pages),
    "Place the pages that were not recognised, and settle those that are repeated or missing.",
)
