"""The review of one exam by the student who sat it, from printing it to having it marked."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Flask, abort, current_app, redirect, request, send_file
from flask.typing import ResponseReturnValue as Reply
from werkzeug.utils import secure_filename

from mlexam.api import grading, scanning
from mlexam.classroom.overrides import Overrides
from mlexam.errors import InputError
from mlexam.paper.folder import Folder
from mlexam.paper.scans import Scans
from mlexam.practice import exams
from mlexam.practice.history import open_history
from mlexam.system import extras
from mlexam.web.frame import go_to
from mlexam.web.guards import MAX_UPLOAD_BYTES
from mlexam.web.review import paper, paper_boxes, paper_pages
from mlexam.web.review.shell import Area, review_app, say, showing_warnings

routes = Blueprint("own", __name__)


def exam_app(folder: Folder, history: Path) -> Flask:
    own = Area("", routes, lambda: None, panel="review/own_exam.html.jinja", values=_panel)
    app = review_app(
        folder.exam(folder.first_code).title, [paper_pages.area, paper_boxes.area, own]
    )
    app.config["HISTORY"] = history
    paper.add_to(app, paper.Opened(Scans(folder), Overrides))
    return app


@routes.get("/exam.pdf")
def sheet() -> Reply:
    path = _folder().root / "exam.pdf"
    return send_file(path.resolve(), as_attachment=True) if path.is_file() else abort(404)


@routes.post("/photos")
def add_photos() -> Reply:
    request.max_content_length = MAX_UPLOAD_BYTES
    with TemporaryDirectory() as drafts, showing_warnings():
        paths = []
        for number, upload in enumerate(one for one in request.files.getlist("photos") if one):
            name = secure_filename(upload.filename or "")[-100:] or "photo"
            paths.append(Path(drafts, str(number), name))
            paths[-1].parent.mkdir()
            upload.save(paths[-1])
        scanned = scanning.scan(_folder().root, paths)
    say(f"Read {scanned.new} new page{'s' * (scanned.new != 1)}.")
    return go_to("overview")


@routes.post("/marks")
def mark() -> Reply:
    folder, history = _folder(), current_app.config["HISTORY"]
    if not _is_ready():
        raise InputError("Some pages or boxes are still waiting. Settle them first.")
    graded = grading.grade_file(folder.answers, folder.root)
    exams.add_to_history(graded.exam, graded.marks, history)
    if (round := _round()) is None:
        raise InputError("No answer was found on these pages, so there is nothing to mark.")
    return redirect(f"/rounds/{round}", 303)


def _folder() -> Folder:
    return paper.opened().scans.folder


def _is_ready() -> bool:
    state = paper.state()
    return bool(state.scripts) and not (state.unsettled_pages() or any(state.waiting()))


def _round() -> int | None:
    with open_history(current_app.config["HISTORY"]) as history:
        found = history.round_with(_folder().first_code)
    return found.id if found else None


def _panel() -> dict[str, object]:
    return {
        "exam": _folder().exam(_folder().first_code),
        "can_scan": extras.is_installed("scan"),
        "scripts": paper.state().scripts.values(),
        "is_ready": _is_ready(),
        "round": _round(),
    }
