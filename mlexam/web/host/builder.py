"""Choosing an assignment's problems: the list, the catalogue with its previews, and blueprints."""

import secrets
from itertools import groupby

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.errors import InputError, caught
from mlexam.exam.blueprint import Blueprint as ExamBlueprint
from mlexam.exam.drawing import draw_exam
from mlexam.exam.entries import Entry
from mlexam.families import registry
from mlexam.hosting import blueprints, building
from mlexam.records.exam import MAX_PROBLEMS
from mlexam.records.topics import topic_title
from mlexam.web import pages, typed
from mlexam.web.frame import go_to
from mlexam.web.host.access import assignment, db, needs, visit
from mlexam.web.host.screens import download, explaining, staff_page
from mlexam.web.review.shell import Area, say
from mlexam.writers.archives import zipped

ONE = f"/problems/<int(min=1, max={MAX_PROBLEMS}):number>"
MOVES = {"up": -1, "down": 1}

routes = Blueprint("builder", __name__)


@routes.get("/problems")
@needs("instructor")
def index() -> Reply:
    return builder_page("builder", blueprint=assignment().group.blueprint)


@routes.get("/problems/catalogue")
@needs("instructor")
def catalogue() -> Reply:
    """Only those families that the blueprint's course and calculator rule allow."""
    blueprint, words = assignment().group.blueprint, request.args.get("q", "").casefold().split()
    found = [
        one
        for one in registry.listed(blueprint.course)
        if one.level in blueprint.levels and not (one.calculator and blueprint.calculator is False)
        if all(w in f"{one.title} {one.id} {topic_title(one.topic)}".casefold() for w in words)
    ]
    found.sort(key=lambda one: (registry.topic_order(one.topic), one.topic))
    return builder_page(
        "catalogue",
        topics=[(topic_title(t), list(run)) for t, run in groupby(found, lambda f: f.topic)],
        chosen=[entry.family for entry in blueprint.problems],
    )


@routes.get("/problems/catalogue/<family>")
@needs("instructor")
def preview(family: str) -> Reply:
    """With new numbers each time. The catalogue's script asks for the sample alone."""
    if not registry.has(family):
        abort(404, "There is no such family here.")
    course = assignment().group.blueprint.course
    with caught():
        exam = draw_exam(ExamBlueprint(course=course, families=(family,)), secrets.token_hex(8))
    if "X-Script" in request.headers:
        return pages.render("host/sample", {"problem": exam.problems[0]})
    return builder_page("preview", problem=exam.problems[0])


@routes.post("/problems")
@needs("instructor")
def add() -> Reply:
    family = request.form["family"]
    with explaining():
        building.save(db(), assignment(), [*as_seen(), Entry(family=family)])
    return go_to(".catalogue", q=request.form.get("q") or None, _anchor=family[:60])


@routes.post(f"{ONE}/place")
@needs("instructor")
def move(number: int) -> Reply:
    with explaining():
        problems, by = as_seen(number), MOVES.get(request.form["action"])
        changed = (
            building.moved(problems, number - 1, by)
            if by
            else building.without(problems, number - 1)
        )
        building.save(db(), assignment(), changed)
    return go_to(".index")


@routes.post("/problems/instructions")
@needs("instructor")
def instruct() -> Reply:
    text = typed.lines(request.form["instructions"])
    calculator = {"yes": True, "no": False}.get(request.form["calculator"])
    with explaining():
        building.save(db(), assignment(), as_seen(), instructions=text, calculator=calculator)
        say("Saved.")
    return go_to(".index")


@routes.get("/blueprint")
@needs("instructor")
def blueprint() -> Reply:
    found = blueprints.as_files(assignment()) if assignment().points else abort(404)
    if len(found) > 1:
        return download(zipped(found), assignment().title, "-blueprint.zip")
    return download(found[blueprints.NAME], assignment().title, ".toml")


@routes.post("/blueprint")
@needs("instructor", upload=blueprints.MAX_BYTES)
def upload() -> Reply:
    sent = [
        (file.filename, file.read()) for file in request.files.getlist("files") if file.filename
    ]
    with explaining():
        as_seen()
        if not sent:
            raise InputError("Choose a blueprint's file first.")
        blueprints.upload(db(), assignment(), sent)
        say("The problems are now those of the blueprint.")
    return go_to(".index")


def as_seen(number: int = 0) -> list[Entry]:
    """The problems, if they are still as the form's page showed them."""
    if request.form["state"] != building.state(assignment()):
        raise InputError("The problems had changed since that page was shown, so look again.")
    problems = building.entries(assignment())
    return problems if number <= len(problems) else abort(404)


def builder_page(name: str, /, **values: object) -> str:
    this = assignment()
    return staff_page(name, assignment=this, state=building.state(this), **values)


area = Area("Problems", routes, lambda: 0 if visit().may("instructor") else None)
