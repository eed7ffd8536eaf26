"""Puts the practice app together."""

import re
from pathlib import Path

from flask import Flask, request

from mlexam.exam.blueprint import Blueprint
from mlexam.web.frame import new_app
from mlexam.web.pages import page
from mlexam.web.practice import routes


def create_app(history: Path, blueprint: Blueprint | None = None) -> Flask:
    app = new_app(_error_page)
    app.config["BLUEPRINT"] = blueprint
    app.config["HISTORY"] = history
    app.register_blueprint(routes)
    return app


def _error_page(title: str, message: str, status: int) -> str:
    """The page gives back what was typed, unless the request was refused unread."""
    sent = [] if status in (403, 413) else request.form.items(multi=True)
    typed = [(name, text) for name, text in sent if text and re.fullmatch(r"\d+[a-z]", name)]
    return page("error", title=title, message=message, typed=typed)
