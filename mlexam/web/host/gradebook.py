"""The term's gradebook, and its files."""

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue as Reply

from mlexam.hosting import courses
from mlexam.hosting.gradebook import catch_up, gradebook
from mlexam.hosting.review import PATIENCE
from mlexam.web.host.access import course, db, needs
from mlexam.web.host.screens import download, page
from mlexam.writers import gradebooks

FILES = ("gradebook.xlsx", "gradebook.csv", "canvas.csv", "moodle.csv")

routes = Blueprint("gradebook", __name__)


@routes.get("/gradebook")
@needs("assistant")
def index() -> Reply:
    return page("gradebook", book=gradebook(db(), course()), files=FILES)


@routes.get("/gradebook/<name>")
@needs("assistant")
def file(name: str) -> Reply:
    if name not in FILES:
        abort(404)
    catch_up(db(), courses.assignments(db(), course()), PATIENCE)
    rows = gradebook(db(), course()).rows or abort(404)
    if name.startswith("gradebook"):
        content = gradebooks.term(rows, as_workbook=name.endswith(".xlsx"))
    else:
        content = gradebooks.term_for_lms(rows, is_canvas=name == "canvas.csv")
    return download(content, course().title, f"-{name}")
