"""An assignment's overview: publishing it, how it is going, its release and its files."""

from collections import Counter
from contextlib import suppress
from typing import get_args

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.hosting import assignments, courses, exporting, gradebook, progress
from mlexam.hosting.marking import NotReady
from mlexam.hosting.policy import Release
from mlexam.hosting.review import PATIENCE
from mlexam.web.frame import go_to
from mlexam.web.host.access import assignment, course, db, needs
from mlexam.web.host.gradebook import FILES as GRADEBOOKS
from mlexam.web.host.screens import download, explaining, staff_page
from mlexam.web.review.opened import standing
from mlexam.web.review.shell import say
from mlexam.writers import gradebooks
from mlexam.writers.archives import zipped

FILES = (*GRADEBOOKS, "class.zip")

routes = Blueprint("assignments", __name__)


@needs("assistant")
def overview() -> Reply:
    this, students = assignment(), courses.size(db(), course())
    if not this.is_published:
        return staff_page("draft", assignment=this, students=students)
    parts = dict(this.sample.parts()) if this.sample else {}
    found, is_homework = assignments.class_of(db(), this), this.kind == "homework"
    marked = None
    with suppress(NotReady):
        marked = standing()
    scripts = marked.scripts if marked else {}
    answers = progress.first_tries(db(), this) if is_homework else progress.final_marks(scripts)
    hardest, slips = progress.difficulties(answers)
    return staff_page(
        "assignment",
        assignment=this,
        students=students,
        sheets=len(found),
        stages=Counter(progress.stages(db(), this, found)),
        is_started=any(one.started is not None for one in found),
        going=sum(not (one.is_over or one.is_excused) for one in found),
        is_marked=marked is not None,
        parts=parts,
        hardest=hardest,
        slips=slips,
        files=FILES,
    )


@routes.post("/publish")
@needs("instructor")
def publish() -> Reply:
    with explaining():
        assignments.publish(db(), assignment())
        say("Published. Your students can see it now.")
    return go_to("overview")


@routes.post("/withdraw")
@needs("instructor")
def withdraw() -> Reply:
    with explaining():
        assignments.withdraw(db(), assignment())
        say("It is a draft again.")
    return go_to("overview")


@routes.post("/delete")
@needs("instructor")
def delete() -> Reply:
    with explaining():
        assignments.remove(db(), assignment())
        say("It was deleted.")
        return go_to("courses.show")
    return go_to("overview")


@routes.post("/release")
@needs("instructor")
def release() -> Reply:
    what = next((one for one in get_args(Release) if one == request.form["what"]), None)
    with explaining():
        assignments.release(db(), assignment(), what or abort(400))
        say("Saved.")
    return go_to("overview")


@routes.get("/files/<name>")
@needs("assistant")
def file(name: str) -> Reply:
    this = assignment()
    if name not in FILES or not (this.is_published and this.sample):
        abort(404)
    if name == "class.zip":
        return download(zipped(exporting.class_folder(db(), this, PATIENCE)), this.title, ".zip")
    gradebook.catch_up(db(), [this], PATIENCE)
    results, problems = gradebook.results(db(), this), len(this.sample.problems)
    column = gradebooks.column(results, this.title)
    content: bytes | str
    if name == "gradebook.xlsx":
        content = gradebooks.workbook(results, problems)
    elif name == "gradebook.csv":
        content = gradebooks.gradebook(results, problems)
    elif name == "canvas.csv":
        content = gradebooks.canvas(results, column)
    else:
        content = gradebooks.moodle(results, column)
    return download(content, this.title, f"-{name}")
