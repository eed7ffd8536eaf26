"""Puts the practice app together."""

import re
from functools import partial
from pathlib import Path

from flask import Flask, request

from mlexam.exam.blueprint import Blueprint
from mlexam.paper.folder import Folder
from mlexam.practice.history import open_history
from mlexam.web import guards, looking_back, methods, papers, plan
from mlexam.web.frame import new_app
from mlexam.web.pages import page
from mlexam.web.practice import routes

PRACTICE = (routes, methods.routes, plan.routes, looking_back.routes)


def create_app(
    history: Path, blueprint: Blueprint | None = None, exam: Folder | None = None
) -> Flask:
    """`exam` is a folder to offer beside the exams that are printed here."""
    app = new_app(_error_page)
    app.config["BLUEPRINT"] = blueprint
    app.config["HISTORY"] = history
    app.config["OPEN_HISTORY"] = partial(open_history, history)
    app.config["MAX_UPLOAD"] = guards.MAX_UPLOAD_BYTES
    for screens in PRACTICE:
        app.register_blueprint(screens)
    papers.add_to(app, exam)
    return app


def typed_in(status: int) -> list[tuple[str, str]]:
    """An error page gives back the answers that were sent, unless they were refused unread."""
    sent = [] if status in (403, 413) else request.form.items(multi=True)
    return [(name, text) for name, text in sent if text and re.fullmatch(r"\d+[a-z]", name)]


def _error_page(title: str, message: str, status: int) -> str:
    return page("error", title=title, message=message, typed=typed_in(status))
