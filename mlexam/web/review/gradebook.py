"""Grading the class, and the gradebook with its files."""

from pathlib import Path
from typing import cast

from flask import Blueprint, abort, request, send_file
from flask.typing import ResponseReturnValue as Reply

from mlexam.api.class_results import LISTS, MENDS, WORKBOOK
from mlexam.api.desk import Desk
from mlexam.api.feedback import page_name, pdf_name
from mlexam.web.frame import go_to
from mlexam.web.review import opened
from mlexam.web.review.shell import Area, page, showing_warnings

# These pages carry their own script and font, so they are kept apart from the app's origin.
FILE_POLICY = (
    "sandbox allow-scripts allow-modals allow-downloads; default-src 'none'; img-src data:; "
    "font-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'"
)

routes = Blueprint("gradebook", __name__)


@routes.get("/gradebook")
def index() -> Reply:
    now = _desk().standing()
    unmade = [id for id in (now.papers if now else ()) if not (_desk().out / pdf_name(id)).exists()]
    names = {"page_name": page_name, "pdf_name": pdf_name}
    return page("gradebook", standing=now, files=_files(), unmade=len(unmade), **names)


@routes.post("/gradebook")
def grade() -> Reply:
    named = request.form.get("submissions", "").strip().strip("\"'")
    with showing_warnings():
        _desk().grade([Path(named).expanduser()] if named else [])
    return go_to(".index")


@routes.post("/gradebook/files")
def publish() -> Reply:
    with showing_warnings():
        _desk().publish()
    return go_to(".index")


@routes.post("/gradebook/pdfs")
def typeset() -> Reply:
    with showing_warnings():
        _desk().write_pdfs()
    return go_to(".index")


@routes.get("/results/<path:name>")
def file(name: str) -> Reply:
    if not _desk().graded().is_published:
        abort(409, "The files are behind the marks. Bring them up to date in the gradebook.")
    pages = [page_name(row.student.id) for row in _desk().graded().results.rows if row.marks]
    if student := next((id for id in _desk().graded().papers if pdf_name(id) == name), None):
        with showing_warnings():
            _desk().write_pdfs(student)
        pages.append(name)
    if not ((name in _files() or name in pages) and (path := _desk().out / name).is_file()):
        abort(404)
    response = send_file(path.resolve(), as_attachment=path.suffix != ".html")
    response.headers["Content-Security-Policy"] = FILE_POLICY
    return response


def _desk() -> Desk:
    """Only a class's folder has these screens."""
    return cast(Desk, opened.desk())


def _files() -> list[str]:
    return [name for name in (WORKBOOK, *LISTS, MENDS) if (_desk().out / name).is_file()]


def _panel() -> dict[str, object]:
    return {"standing": _desk().standing()}


area = Area("Gradebook", routes, panel="review/grading.html.jinja", values=_panel)
